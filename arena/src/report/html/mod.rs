//! A report as one self-contained page.

mod charts;
mod games;
mod tables;

use std::collections::BTreeMap;
use std::io::Write;

use maud::{Markup, html};

use super::{Entry, Report};
use crate::Error;
use crate::stats::{Pairs, Rating};
use charts::Scale;

const STYLE: &str = include_str!("../../../assets/report.css");
const SCRIPT: &str = include_str!("../../../assets/report.js");
/// The test that is drawn for games that were played without one.
const USUAL_TEST: [f64; 2] = [0.0, 10.0];
const MAX_POINTS: u64 = 400;

/// A report, on its way to HTML.
struct Page<'a> {
    report: &'a Report,
    /// Whether it holds what entrants wrote to their standard error, which may be private.
    with_stderr: bool,
}

impl Report {
    /// Writes the report as HTML, with every game in it. The games are read a second time and
    /// written one by one, so a page of any size takes no more memory than the report.
    pub fn write_page(&self, out: &mut dyn Write, with_stderr: bool) -> Result<(), Error> {
        let page = Page { report: self, with_stderr };
        let frame = page.render();
        let (before, after) = frame.split_once(games::LIST_MARK).unwrap_or((&frame, ""));
        let mut written = out.write_all(before.as_bytes());
        for (run, folders) in self.runs.iter().enumerate() {
            folders.read_again(|record, status| {
                if written.is_ok() && !after.is_empty() {
                    written =
                        out.write_all(page.option(&Entry { run, status, record }).0.as_bytes());
                }
            })?;
        }
        written
            .and_then(|()| out.write_all(after.as_bytes()))
            .map_err(Error::system("write the page"))
    }
}

impl Page<'_> {
    /// All but the list of games.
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
                p { (first_place) " " span.faint { (report.ranking().rule()) } }
            }
            @if let Some((_, facts)) = &duel {
                h2 { "Statistics" }
                dl { @for (label, value) in facts { dt { (label) } dd { (value) } } }
            }
            (self.ratings())
            @if let Some(cross_table) = self.cross_table() {
                h2 { "Cross table" }
                (cross_table)
            }
            (self.rulings())
            (self.forfeits())
            @if report.tally.games() + report.set_aside + report.unknown > 0 {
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

    /// Of two players, the second is the zero of the scale.
    fn ratings(&self) -> Markup {
        let report = self.report;
        let rating = |player: usize| {
            let Some(duel) = report.duel() else { return report.rating(player) };
            let lead = duel.distinct_pairs.elo().zip(duel.distinct_pairs.elo_error())?;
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
        let mut margins = BTreeMap::<i64, u64>::new();
        for (&(first_mover, margin), count) in &self.report.tally.margins {
            let is_opponents = subject.is_some_and(|it| it != self.report.name(first_mover));
            *margins.entry(if is_opponents { -margin } else { margin }).or_default() += count;
        }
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
        let duel = self.report.duel().filter(|_| !self.report.has_fixed_sides())?;
        let total = duel.distinct_pairs.count();
        let mut pairs = self.report.tally.distinct_pairs.clone();
        pairs.sort_by_key(|pair| (pair.run, pair.number));
        let is_reversed = self.report.named[0] > self.report.named[1];
        let (mut ratios, mut so_far) = (vec![(0, 0.0)], Pairs::default());
        for pair in pairs {
            let [one, other] = pair.outcomes.map(|it| if is_reversed { !it } else { it });
            so_far.add(one, other);
            if so_far.count().is_multiple_of(total.div_ceil(MAX_POINTS)) || so_far.count() == total
            {
                ratios.push((so_far.count(), test.llr(&so_far)));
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
