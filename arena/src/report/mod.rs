//! `kado report`: what the games of one or more result folders show.

mod evidence;
mod html;
mod json;
mod ranking;
mod tables;
mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use kado_rules::Rules;

pub use evidence::Evidence;
pub(crate) use tables::Table;

use crate::Error;
use crate::results::{GameRecord, Manifest, Ruling, RunFolders, Status, gather};
use crate::stats::{Rating, Sprt, Verdict};
use crate::tally::{HeadToHead, Place, Tally};
use crate::text::{counted, printable};

/// How many forfeits the text lists.
const LISTED_FORFEITS: usize = 10;

/// Standings and statistics. It displays as text, and serialises as the output of `--json`.
#[derive(Debug, Default)]
pub struct Report {
    tally: Tally,
    /// The players of the standings as they were named, by their index in the tally.
    named: Vec<usize>,
    /// The same players, from the first place down.
    places: Vec<Place>,
    /// By the tally's index.
    ratings: Vec<Option<Rating>>,
    /// Whether all games are those of a gauntlet, whose players meet unlike opponents.
    is_gauntlet: bool,
    sprt: Option<Sprt>,
    /// The earliest forfeits, by run and game.
    forfeits: BTreeMap<(usize, u64), GameRecord>,
    /// Each with the number of its run.
    rulings: Vec<(usize, Ruling)>,
    /// How many games do not count, by a ruling.
    set_aside: u64,
    /// Why each entrant that could not start was left out. A cause may quote its standard error.
    left_out: BTreeMap<String, String>,
    /// All other warnings.
    warnings: Vec<String>,
}

/// A line of `games.jsonl`, as a report has read it.
#[derive(Debug)]
struct Entry {
    run: usize,
    status: Status,
    record: GameRecord,
}

impl Report {
    /// Reads result folders, a game at a time. Shards are merged, and separate runs are pooled.
    /// Without `sprt`, the test is the one that the games were played under, if any.
    pub fn read(folders: &[PathBuf], sprt: Option<Sprt>) -> Result<Self, Error> {
        Self::read_with(folders, sprt, drop)
    }

    /// Also hands each game to `take`, whether it counts or not.
    fn read_with(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
        mut take: impl FnMut(Entry),
    ) -> Result<Self, Error> {
        let (mut runs, mut report) = (gather(folders)?, Self::default());
        for run in &runs {
            report.enter(run);
        }
        let mut unfinished = 0;
        for (number, run) in runs.iter_mut().enumerate() {
            let warnings = run.read(|record, status| {
                unfinished += u64::from(record.unfinished && status == Status::Counted);
                let entry = Entry { run: number, status, record };
                report.count(&entry);
                take(entry);
            })?;
            report.warnings.extend(warnings);
            report.rulings.extend(run.ledger.rulings().iter().map(|it| (number, it.clone())));
        }
        let own_test = |manifest: &Manifest| manifest.setting("sprt");
        report.sprt = sprt.or_else(|| runs.first()?.manifest.as_ref().and_then(own_test));
        report.is_gauntlet = runs.iter().all(|run| run.has_setting("gauntlet"));
        report.rank();
        report.warn(&runs, unfinished);
        Ok(report)
    }

    /// How many players the standings have.
    pub fn players(&self) -> usize {
        self.named.len()
    }

    fn enter(&mut self, run: &RunFolders) {
        let Some(manifest) = &run.manifest else { return };
        let is_in = |name: &&String| !run.ledger.is_withdrawn(name);
        self.tally
            .enter(manifest.entrants.iter().map(|it| &it.name).filter(is_in).map(String::as_str));
        self.tally.rules.extend(manifest.setting::<Rules>("rules"));
        let left_out = manifest.left_out.iter().filter(|(name, _)| is_in(name));
        self.left_out.extend(left_out.map(|(name, cause)| (name.clone(), cause.clone())));
    }

    fn count(&mut self, Entry { run, status, record }: &Entry) {
        if *status != Status::Counted {
            self.set_aside += 1;
            return;
        }
        self.tally.add(*run, record);
        if record.forfeiter().is_some() {
            self.forfeits.insert((*run, record.game), record.clone());
            if self.forfeits.len() > LISTED_FORFEITS {
                self.forfeits.pop_last();
            }
        }
    }

    fn name(&self, player: usize) -> &str {
        &self.tally.players[player].name
    }

    fn is_duel(&self) -> bool {
        self.named.len() == 2
    }

    fn duel(&self) -> Option<HeadToHead> {
        self.is_duel().then(|| self.tally.between(self.named[0], self.named[1]))
    }

    /// The test, with its log-likelihood ratio and verdict.
    fn test(&self) -> Option<(Sprt, f64, Verdict)> {
        let (test, pairs) = (self.sprt?, self.duel()?.pairs);
        Some((test, test.llr(&pairs), test.verdict(&pairs)))
    }

    fn rules(&self) -> String {
        let used = Rules::ALL.into_iter().filter(|rules| self.tally.rules.contains(rules));
        used.map(Rules::name).collect::<Vec<_>>().join(", ")
    }

    /// Two players are compared by their pairs instead.
    fn rating(&self, player: usize) -> Option<Rating> {
        self.ratings[player].filter(|_| self.players() > 2)
    }

    /// Every warning, with or without what entrants wrote to their standard error.
    fn warnings(&self, with_stderr: bool) -> Vec<String> {
        let left_out = self.left_out.iter().map(|(name, cause)| {
            let public = cause.split_once("; its standard error").map_or(&**cause, |it| it.0);
            let cause = if with_stderr { cause } else { public };
            format!("{name} was left out, as it cannot start: {cause}")
        });
        left_out.chain(self.warnings.iter().cloned()).map(|it| printable(&it)).collect()
    }

    fn warn(&mut self, runs: &[RunFolders], unfinished: u64) {
        // An SPRT leaves the rest of its schedule unplayed on purpose.
        let to_play_out = runs.iter().filter(|run| !run.has_setting("sprt"));
        self.warnings.extend(to_play_out.filter_map(RunFolders::missing));
        self.warnings.extend(runs.iter().skip(1).filter_map(|run| {
            let (change, folder) = (runs[0].other_conditions(run)?, run.folders[0].display());
            Some(format!("{folder} was played under other conditions: {change}"))
        }));
        if unfinished > 0 {
            let games = counted(unfinished, "game");
            let why = "a host tells neither the last move nor the result";
            self.warnings.push(format!("the result of {games} is the board's as last seen: {why}"));
        }
        if self.is_duel() && self.tally.unpaired() > 0 {
            let games = counted(self.tally.unpaired(), "game");
            self.warnings
                .push(format!("the statistics on pairs leave out {games} with no partner"));
        }
        self.warnings.extend(self.tally.variety.warnings());
    }
}
