//! The contents of a report, worded once for both the terminal and the page.

use super::Report;
use crate::stats::{Pairs, Sprt, score_interval};
use crate::tally::{HeadToHead, Place, Results};
use crate::text::{counted, printable, rounded};

/// A cross table of more players than this is too wide to read.
const MAX_CROSS_TABLE: usize = 64;
const UNKNOWN: &str = "-";

/// Rows of cells under a row of headings. The second column holds names, and the rest numbers.
pub(crate) struct Table(pub Vec<Vec<String>>);

impl Table {
    pub const NAME_COLUMN: usize = 1;
}

impl Report {
    pub(super) fn headline(&self) -> String {
        let rules = match self.rules() {
            names if names.is_empty() => names,
            names => format!(" under {names} rules"),
        };
        let Some(score) = self.tally.by_colour.score() else {
            let what =
                if self.unknown > 0 { "No result is known" } else { "No games have finished" };
            return format!("{what}{rules}.");
        };
        let set_aside = match self.set_aside {
            0 => String::new(),
            count => format!(" Rulings set aside {count} more."),
        };
        format!(
            "{}{rules}, {} distinct.{set_aside} The first mover scored {:.1}%.",
            counted(self.tally.games(), "game"),
            self.tally.variety.distinct_games(),
            score * 100.0
        )
    }

    pub(crate) fn standings(&self) -> Table {
        let rated = self.players() > 2;
        let mut headings = vec!["#", "Engine"];
        headings.extend(if rated { &["Elo", "±"][..] } else { &[] });
        headings.extend(["Wins", "Draws", "Losses", "Score", "As 1st", "As 2nd", "Margin"]);
        headings.extend(["CPU/game", "Slowest", "Forfeits"]);
        let mut rows = vec![headings.into_iter().map(str::to_owned).collect()];
        for &place @ Place { player, .. } in &self.places {
            let (totals, rating) = (&self.tally.players[player], self.rating(player));
            let Results { wins, draws, losses } = totals.results;
            let mut cells = vec![Some(place.label()), Some(printable(&totals.name))];
            if rated {
                cells.push(rating.map(|rating| format!("{:+}", rating.elo.round() as i64)));
                cells.push(rating.map(|rating| format!("{:.0}", rating.error)));
            }
            cells.extend([wins, draws, losses].map(|count| Some(count.to_string())));
            let shares = [totals.results, totals.by_side.0[0], totals.by_side.0[1]];
            cells.extend(shares.map(|it| Some(format!("{:.1}%", it.score()? * 100.0))));
            cells.extend([
                totals.results.mean(totals.margin as f64).map(|margin| format!("{margin:+.1}")),
                totals.cpu.0.checked_div(totals.cpu.1).map(rounded),
                totals.slowest.map(rounded),
                Some(totals.forfeits.to_string()),
            ]);
            rows.push(cells.into_iter().map(|cell| cell.unwrap_or(UNKNOWN.into())).collect());
        }
        Table(rows)
    }

    /// Each row's points against each column, out of the games between them.
    pub(super) fn cross_table(&self) -> Option<Table> {
        if !(2..=MAX_CROSS_TABLE).contains(&self.players()) {
            return None;
        }
        // Rows are numbered, as shared places could not tell the columns apart.
        let numbers = (1..=self.players()).map(|number| number.to_string());
        let mut rows = vec![
            [String::new(), "Points against".into()].into_iter().chain(numbers.clone()).collect(),
        ];
        for (number, &Place { player, .. }) in numbers.zip(&self.places) {
            let cell = |opponent: &Place| match self.tally.between(player, opponent.player).results
            {
                results if results.games() == 0 => UNKNOWN.to_owned(),
                results => format!("{}/{}", results.points(), results.games()),
            };
            let name = printable(self.name(player));
            rows.push([number, name].into_iter().chain(self.places.iter().map(cell)).collect());
        }
        Some(Table(rows))
    }

    /// For two players, a title and the statistics on their games, each with its label.
    pub(super) fn duel_facts(&self) -> Option<(String, Vec<(&'static str, String)>)> {
        let duel = self.duel()?;
        let [one, other] = [0, 1].map(|at| printable(self.name(self.named[at])));
        let facts = if self.has_fixed_sides() { self.side_facts() } else { self.pair_facts(duel) };
        Some((format!("{one} against {other}"), facts))
    }

    /// The first named's score on each side that it has played, without repeats.
    fn side_facts(&self) -> Vec<(&'static str, String)> {
        let labels = ["Score as first (95%)", "Score as second (95%)"];
        let sides = self.tally.players[self.named[0]].distinct_by_side.0;
        let fact = |(label, results): (_, Results)| {
            let [low, high] =
                score_interval(results.score()?, results.games()).map(|it| it * 100.0);
            let (score, games) =
                (results.score()? * 100.0, counted(results.games(), "distinct game"));
            Some((label, format!("{score:.1}% ({low:.1} to {high:.1}) in {games}")))
        };
        labels.into_iter().zip(sides).filter_map(fact).collect()
    }

    fn pair_facts(&self, duel: HeadToHead) -> Vec<(&'static str, String)> {
        let HeadToHead { pairs: all, distinct_pairs: pairs, .. } = duel;
        let counts = |pairs: Pairs| pairs.0.map(|count| count.to_string()).join(", ");
        let mut facts = vec![("Pairs with 0, ½, 1, 1½, 2 points", counts(all))];
        facts.extend((pairs != all).then(|| ("The same without repeats", counts(pairs))));
        facts.push(("Difference (95%)", pairs.to_string()));
        if let Some((elo, error)) = pairs.normalised_elo().zip(pairs.normalised_elo_error()) {
            facts.push(("Normalised Elo", format!("{elo:+.1} ± {error:.1}")));
        }
        if let Some(likelihood) = pairs.superiority() {
            facts.push(("Likelihood of superiority", format!("{:.1}%", likelihood * 100.0)));
        }
        if let Some((test, llr, verdict)) = self.test() {
            let ([elo0, elo1], bound) = (<[f64; 2]>::from(test), Sprt::BOUND);
            let words = format!("{verdict}; LLR {llr:+.2} of ±{bound:.2} for H0 {elo0}, H1 {elo1}");
            facts.push(("SPRT", words));
        }
        facts
    }

    /// How many forfeits there are beyond those that are listed, if any.
    pub(super) fn unlisted_forfeits(&self) -> Option<u64> {
        let total: u64 = self.tally.players.iter().map(|player| player.forfeits).sum();
        total.checked_sub(self.forfeits.len() as u64).filter(|&more| more > 0)
    }
}
