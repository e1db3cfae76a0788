//! `kado report`: what the games of one or more result folders show.

mod evidence;
mod html;
mod json;
mod ranking;
mod tables;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use kado_rules::Rules;

pub use evidence::Evidence;
pub(crate) use tables::Table;

use crate::Error;
use crate::results::{GameRecord, Manifest, Ruling, RunFolders, Status, count_lines, gather};
use crate::stats::{Decision, Rating, Sprt};
use crate::tally::{HeadToHead, Place, Tally};
use crate::text::{counted, printable};

/// How many forfeits the text lists.
const LISTED_FORFEITS: usize = 10;
/// What a report keeps of each game, with room for its tables to grow.
const BYTES_A_GAME: u64 = 160;

/// Standings and statistics. It displays as text, and serialises as the output of `--json`.
#[derive(Debug, Default)]
pub struct Report {
    /// The folders, with what has been read from them.
    runs: Vec<RunFolders>,
    tally: Tally,
    /// The players of the standings as they were named, by their index in the tally.
    named: Vec<usize>,
    /// The same players, from the first place down.
    places: Vec<Place>,
    /// By the tally's index.
    ratings: Vec<Option<Rating>>,
    sprt: Option<Sprt>,
    /// The earliest forfeits, by run and game.
    forfeits: BTreeMap<(usize, u64), GameRecord>,
    /// Each with the number of its run.
    rulings: Vec<(usize, Ruling)>,
    /// How many games do not count, by a ruling.
    set_aside: u64,
    /// How many do not count since their result is not known.
    unknown: u64,
    /// The players of the games that do not count.
    uncounted_players: BTreeSet<String>,
    /// Why each entrant that could not start was left out. A cause may quote its standard error.
    left_out: BTreeMap<String, String>,
    /// All other warnings.
    warnings: Vec<String>,
}

/// A line of `games.jsonl`, as a report has read it.
#[derive(Debug)]
pub(crate) struct Entry {
    pub run: usize,
    pub status: Status,
    pub record: GameRecord,
}

impl Report {
    /// Reads result folders, a game at a time. Shards are merged, and separate runs are pooled.
    /// Without `sprt`, the test is the one that the games were played under, if any.
    pub fn read(folders: &[PathBuf], sprt: Option<Sprt>) -> Result<Self, Error> {
        Self::read_with(folders, sprt, drop)
    }

    /// The MiB of memory that a report of `folders` takes, with or without its page.
    pub fn needed_mib(folders: &[PathBuf]) -> Result<usize, Error> {
        Ok((count_lines(folders)? * BYTES_A_GAME).div_ceil(1 << 20) as usize)
    }

    /// Also hands each game to `take`, whether it counts or not.
    pub(crate) fn read_with(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
        mut take: impl FnMut(Entry),
    ) -> Result<Self, Error> {
        let (mut runs, mut report) = (gather(folders)?, Self::default());
        for run in &runs {
            report.enter(run);
        }
        for (number, run) in runs.iter_mut().enumerate() {
            let warnings = run.read(|record, status| {
                let entry = Entry { run: number, status, record };
                report.count(&entry);
                take(entry);
            })?;
            report.warnings.extend(warnings);
            report.rulings.extend(run.ledger.rulings().iter().map(|it| (number, it.clone())));
        }
        let own_test = |manifest: &Manifest| manifest.setting("sprt");
        report.sprt = sprt.or_else(|| runs.first()?.manifest.as_ref().and_then(own_test));
        report.runs = runs;
        report.rank();
        report.warn();
        Ok(report)
    }

    /// How many players the standings have.
    pub fn players(&self) -> usize {
        self.named.len()
    }

    /// How many games count.
    pub(crate) fn games(&self) -> u64 {
        self.tally.games()
    }

    /// How many games are still to be played, if the schedules tell.
    pub(crate) fn games_left(&self) -> Option<u64> {
        let left = self.runs.iter().map(RunFolders::games_left);
        left.reduce(|one, other| Some(one?.saturating_add(other?)))?
    }

    /// Whether it has a test, and that has a verdict.
    pub(crate) fn is_decided(&self) -> bool {
        self.test().is_some_and(|(.., verdict)| verdict != Decision::Undecided)
    }

    /// The oldest first.
    pub(crate) fn rulings(&self) -> impl DoubleEndedIterator<Item = &Ruling> + ExactSizeIterator {
        self.rulings.iter().map(|(_, ruling)| ruling)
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
            *if *status == Status::Unknown { &mut self.unknown } else { &mut self.set_aside } += 1;
            self.uncounted_players.extend(record.players.clone());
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

    /// Whether the games of two players were played on fixed sides, and not in pairs. The side is
    /// then a cause of the result, so nothing follows about who is stronger.
    fn has_fixed_sides(&self) -> bool {
        self.is_duel() && self.runs.iter().any(|run| run.has_setting("side"))
    }

    /// The test, with its log-likelihood ratio and verdict.
    fn test(&self) -> Option<(Sprt, f64, Decision)> {
        let (test, pairs) = (self.sprt?, self.duel()?.distinct_pairs);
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

    fn warn(&mut self) {
        let runs = &self.runs;
        let manifests = runs.iter().filter_map(|run| run.manifest.as_ref());
        self.warnings.extend(manifests.flat_map(Manifest::twin_warnings));
        // An SPRT leaves the rest of its schedule unplayed on purpose.
        let to_play_out = runs.iter().filter(|run| !run.has_setting("sprt"));
        self.warnings.extend(to_play_out.filter_map(RunFolders::missing));
        self.warnings.extend(runs.iter().skip(1).filter_map(|run| {
            let (change, folder) = (runs[0].other_conditions(run)?, run.folders[0].display());
            Some(format!("{folder} was played under other conditions: {change}"))
        }));
        if self.unknown > 0 {
            self.warnings.push(format!(
                "every figure leaves out {} whose result is not known: a host does not tell of a \
                 forfeit, nor of a game that it cuts short",
                counted(self.unknown, "game")
            ));
        }
        if self.is_duel() && !self.has_fixed_sides() && self.tally.unpaired() > 0 {
            let games = counted(self.tally.unpaired(), "game");
            self.warnings
                .push(format!("the statistics on pairs leave out {games} with no partner"));
        }
        self.warnings.extend(self.tally.variety.warnings());
    }
}
