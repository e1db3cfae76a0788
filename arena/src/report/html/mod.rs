//! A report as one self-contained page.

mod charts;
mod games;

use std::path::PathBuf;

use maud::{Markup, html};

use super::Report;
use super::tables::Table;
use crate::Error;
use crate::results::{End, GameRecord};
use crate::stats::{Rating, Sprt};
use crate::tally::Tally;
use charts::Scale;

const STYLE: &str = include_str!("../../../assets/report.css");
const SCRIPT: &str = include_str!("../../../assets/report.js");
/// The test that is drawn for games that were played without one.
const USUAL_TEST: [f64; 2] = [0.0, 10.0];
const MAX_POINTS: u64 = 400;

/// A report with all its games, each with the number of its run, in order.
struct Page<'a> {
    report: &'a Report,
    games: &'a [(usize, GameRecord)],
}

impl Report {
    /// [`Report::read`], and also the report as HTML, with every game in it.
    pub fn read_with_page(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
    ) -> Result<(Self, String), Error> {
        let mut games = Vec::new();
        let report = Self::read_with(folders, sprt, |run, game| games.push((run, game)))?;
        games.sort_by_key(|(run, game)| (*run, game.game));
        let html = Page { report: &report, games: &games }.render();
        Ok((report, html))
    }
}

impl Page<'_> {
    fn render(&self) -> String {
        let report = self.report;
        let duel = report.duel_facts();
        let title = duel.as_ref().map_or("Tournament results", |(title, _)| title);
        let body = html! {
            h1 { (title) }
            p { (report.headline()) }
            @for warning in &report.warnings { p.warning { "Warning: " (warning) } }
            h2 { "Standings" }
            (table(&report.standings()))
            @if let Some((_, facts)) = &duel {
                h2 { "Statistics on pairs" }
                dl { @for (label, value) in facts { dt { (label) } dd { (value) } } }
            }
            (self.ratings())
            @if let Some(cross_table) = report.cross_table() {
                h2 { "Cross table" }
                (table(&cross_table))
            }
            @if !self.games.is_empty() {
                .columns { (self.margins()) (self.ratios().unwrap_or_default()) }
                (games::section(self.games))
            }
        };
        kado_view::page::document(title, STYLE, SCRIPT, &body)
    }

    fn name(&self, place: usize) -> &str {
        &self.report.tally.players[self.report.order[place]].name
    }

    /// Of two players, the second is the zero of the scale.
    fn ratings(&self) -> Markup {
        let report = self.report;
        let ratings: Vec<Option<Rating>> = match report.duel() {
            Some(duel) => {
                let lead = duel.pairs.elo().zip(duel.pairs.elo_error());
                let both = lead.map(|lead| [lead, (0.0, 0.0)]).into_iter().flatten();
                both.map(|(elo, error)| Some(Rating { elo, error })).collect()
            }
            None => report.order.iter().map(|&player| report.rating(player)).collect(),
        };
        let scale = Scale::for_ratings(ratings.iter().flatten().copied());
        html! {
            @if ratings.iter().any(Option::is_some) {
                h2 { "Ratings" }
                p { "Elo, with 95% intervals." }
                .ratings {
                    @for (place, &rating) in ratings.iter().enumerate() {
                        @if let Some(rating) = rating {
                            span { (self.name(place)) }
                            span {
                                (format!("{:+}", rating.elo.round() as i64))
                                @if rating.error > 0.0 { (format!(" ± {:.0}", rating.error)) }
                            }
                            (charts::rating_strip(rating, scale))
                        }
                    }
                    span {} span {} (charts::rating_axis(scale))
                }
            }
        }
    }

    fn margins(&self) -> Markup {
        let subject = self.report.is_duel().then(|| self.name(0));
        let played_out = self.games.iter().filter(|(_, game)| game.end == End::Normal);
        let margin = |(_, game): &(usize, GameRecord)| {
            let first_movers = i64::from(game.score[0]) - i64::from(game.score[1]);
            if subject == Some(&game.players[1]) { -first_movers } else { first_movers }
        };
        let margins: Vec<i64> = played_out.map(margin).collect();
        html! {
            section {
                h2 { "Margins" }
                p { "For " (subject.unwrap_or("the first mover")) ", in games played to the end." }
                (charts::margins(&margins))
            }
        }
    }

    fn ratios(&self) -> Option<Markup> {
        let test = self.report.sprt.or(USUAL_TEST.try_into().ok())?;
        let (total, mut so_far) = (self.report.duel()?.pairs.count(), Tally::default());
        so_far.enter([self.name(0), self.name(1)]);
        let (mut ratios, stride) = (vec![(0, 0.0)], total.div_ceil(MAX_POINTS));
        for (run, game) in self.games {
            so_far.add(*run, game);
            let pairs = so_far.between(0, 1).pairs;
            let last = ratios[ratios.len() - 1].0;
            if pairs.count() > last && pairs.count() >= total.min(last + stride) {
                ratios.push((pairs.count(), test.llr(&pairs)));
            }
        }
        let [elo0, elo1] = <[f64; 2]>::from(test).map(|elo| elo.to_string());
        Some(html! {
            section {
                h2 { "Likelihood ratio" }
                p {
                    "H0 is " (elo0) " and H1 is " (elo1) " normalised Elo."
                    @if self.report.sprt.is_none() { " No test was asked for." }
                }
                (charts::ratios(&ratios))
            }
        })
    }
}

fn table(Table(rows): &Table) -> Markup {
    html! {
        .scroll {
            table {
                tr { @for heading in &rows[0] { th { (heading) } } }
                @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } }
            }
        }
    }
}
