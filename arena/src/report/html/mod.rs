//! A report as one self-contained page.

mod charts;
mod games;
mod tables;

use std::cmp::Reverse;
use std::path::PathBuf;

use maud::{Markup, html};

use super::{Entry, Report};
use crate::Error;
use crate::results::{End, GameRecord, Status};
use crate::stats::{Rating, Sprt};
use crate::tally::Tally;
use charts::Scale;

const STYLE: &str = include_str!("../../../assets/report.css");
const SCRIPT: &str = include_str!("../../../assets/report.js");
/// The test that is drawn for games that were played without one.
const USUAL_TEST: [f64; 2] = [0.0, 10.0];
const MAX_POINTS: u64 = 400;

/// A report with all its games, in order.
struct Page<'a> {
    report: &'a Report,
    entries: &'a [Entry],
    /// Whether it holds what entrants wrote to their standard error, which may be private.
    with_stderr: bool,
}

impl Report {
    /// [`Report::read`], and also the report as HTML, with every game in it.
    pub fn read_with_page(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
        with_stderr: bool,
    ) -> Result<(Self, String), Error> {
        let mut entries = Vec::new();
        let report = Self::read_with(folders, sprt, |entry| entries.push(entry))?;
        // The playing of a game that counts comes before any that it replaced.
        entries.sort_by_key(|it| (it.run, it.record.game, Reverse(it.record.replay)));
        let html = Page { report: &report, entries: &entries, with_stderr }.render();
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
            @for warning in report.warnings(self.with_stderr) {
                p.warning { "Warning: " (warning) }
            }
            h2 { "Standings" }
            (self.standings())
            @if let Some(first_place) = report.first_place() {
                p { (first_place) " " span.faint { (report.ranking_rule()) } }
            }
            @if let Some((_, facts)) = &duel {
                h2 { "Statistics on pairs" }
                dl { @for (label, value) in facts { dt { (label) } dd { (value) } } }
            }
            (self.ratings())
            @if let Some(cross_table) = self.cross_table() {
                h2 { "Cross table" }
                (cross_table)
            }
            (self.rulings())
            (self.forfeits())
            @if !self.entries.is_empty() {
                .columns { (self.margins()) (self.ratios().unwrap_or_default()) }
                (self.games())
            }
        };
        kado_view::page::document(title, STYLE, SCRIPT, &body)
    }

    /// The name of the first or second of two players, as they were named.
    fn name(&self, at: usize) -> &str {
        self.report.name(self.report.named[at])
    }

    /// The games that count, each with the number of its run.
    fn counted(&self) -> impl Iterator<Item = (usize, &GameRecord)> {
        let counted = self.entries.iter().filter(|entry| entry.status == Status::Counted);
        counted.map(|entry| (entry.run, &entry.record))
    }

    /// Of two players, the second is the zero of the scale.
    fn ratings(&self) -> Markup {
        let report = self.report;
        let rating = |player: usize| {
            let Some(duel) = report.duel() else { return report.rating(player) };
            let lead = duel.pairs.elo().zip(duel.pairs.elo_error())?;
            let (elo, error) = if player == report.named[0] { lead } else { (0.0, 0.0) };
            Some(Rating { elo, error })
        };
        let rated = report.places.iter().filter_map(|it| Some((it.player, rating(it.player)?)));
        let rated: Vec<(usize, Rating)> = rated.collect();
        let scale = Scale::for_ratings(rated.iter().map(|&(_, rating)| rating));
        html! {
            @if !rated.is_empty() {
                h2 { "Ratings" }
                p { "Elo, with 95% intervals." }
                .ratings {
                    @for &(player, rating) in &rated {
                        span { (report.name(player)) }
                        span {
                            (format!("{:+}", rating.elo.round() as i64))
                            @if rating.error > 0.0 { (format!(" ± {:.0}", rating.error)) }
                        }
                        (charts::rating_strip(rating, scale))
                    }
                    span {} span {} (charts::rating_axis(scale))
                }
            }
        }
    }

    fn margins(&self) -> Markup {
        let subject = self.report.is_duel().then(|| self.name(0));
        let played_out = self.counted().filter(|(_, game)| game.end == End::Normal);
        let margin = |(_, game): (usize, &GameRecord)| {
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
        for (run, game) in self.counted() {
            so_far.add(run, game);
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
