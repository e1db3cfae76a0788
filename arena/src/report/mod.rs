//! `kado report`: what the games of one or more result folders show.

mod html;
mod json;
mod merge;
mod tables;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use kado_rules::Rules;

use crate::Error;
use crate::results::{GameRecord, Manifest};
use crate::stats::{Encounter, Rating, Sprt, Verdict, joint_ratings};
use crate::tally::{HeadToHead, Tally};
use crate::text::{counted, printable};
use merge::RunFolders;

/// How many forfeits the text lists.
const LISTED_FORFEITS: usize = 10;

/// Standings and statistics. It displays as text, and serialises as the output of `--json`.
#[derive(Debug)]
pub struct Report {
    tally: Tally,
    /// Indices into the tally's players: two as they were named, and more by rating.
    order: Vec<usize>,
    /// By the tally's index; empty unless there are more than two players.
    ratings: Vec<Option<Rating>>,
    sprt: Option<Sprt>,
    /// The earliest forfeits, by run and game.
    forfeits: BTreeSet<(usize, u64, String)>,
    warnings: Vec<String>,
}

impl Report {
    /// Reads result folders, a game at a time. Shards are merged, and separate runs are pooled.
    /// Without `sprt`, the test is the one that the games were played under, if any.
    pub fn read(folders: &[PathBuf], sprt: Option<Sprt>) -> Result<Self, Error> {
        Self::read_with(folders, sprt, |_, _| {})
    }

    /// Also hands each game to `take`, with the number of its run.
    fn read_with(
        folders: &[PathBuf],
        sprt: Option<Sprt>,
        mut take: impl FnMut(usize, GameRecord),
    ) -> Result<Self, Error> {
        let mut runs = merge::gather(folders)?;
        let (mut tally, mut forfeits, mut warnings) =
            (Tally::default(), BTreeSet::new(), Vec::new());
        let mut left_out = BTreeMap::new();
        for manifest in runs.iter().filter_map(|run| run.manifest.as_ref()) {
            tally.enter(manifest.entrants.iter().map(|entrant| entrant.name.as_str()));
            tally.rules.extend(manifest.setting::<Rules>("rules"));
            left_out.extend(manifest.left_out.clone());
        }
        for (number, run) in runs.iter_mut().enumerate() {
            warnings.extend(run.read(|game| {
                tally.add(number, &game);
                forfeits.extend(game.forfeit_notice().map(|notice| (number, game.game, notice)));
                if forfeits.len() > LISTED_FORFEITS {
                    forfeits.pop_last();
                }
                take(number, game);
            })?);
        }

        let mut order: Vec<usize> = (0..tally.players.len()).collect();
        order.retain(|&it| {
            let name = &tally.players[it].name;
            tally.has_played(name) || !left_out.contains_key(name)
        });
        order.sort_by_key(|&it| (tally.players[it].named, &tally.players[it].name));
        let own_test = |manifest: &Manifest| manifest.setting("sprt");
        let sprt = sprt.or_else(|| runs.first()?.manifest.as_ref().and_then(own_test));
        let mut report = Self { tally, order, ratings: Vec::new(), sprt, forfeits, warnings };
        report.rate();
        report.warn(&runs, &left_out);
        Ok(report)
    }

    /// How many players the standings have.
    pub fn players(&self) -> usize {
        self.order.len()
    }

    fn is_duel(&self) -> bool {
        self.order.len() == 2
    }

    fn duel(&self) -> Option<HeadToHead> {
        self.is_duel().then(|| self.tally.between(self.order[0], self.order[1]))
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

    fn rating(&self, player: usize) -> Option<Rating> {
        *self.ratings.get(player)?
    }

    /// The fit takes the players in `order`, so its rounding does not depend on the order of the games.
    fn rate(&mut self) {
        if self.order.len() < 3 {
            return;
        }
        let mut place = vec![0; self.tally.players.len()];
        for (at, &player) in self.order.iter().enumerate() {
            place[player] = at;
        }
        let encounter = |(&(one, other), meeting): (&(usize, usize), &HeadToHead)| Encounter {
            players: [place[one], place[other]],
            points: [meeting.results.points(), self.tally.between(other, one).results.points()],
        };
        let mut encounters: Vec<Encounter> = self.tally.meetings.iter().map(encounter).collect();
        encounters.retain(|it| it.players[0] < it.players[1]);
        encounters.sort_by_key(|it| it.players);
        let ratings = joint_ratings(self.order.len(), &encounters);
        self.ratings = place.iter().map(|&at| ratings[at]).collect();
        // Rounded, so that players with equal results stay as they were named.
        let height = |it: usize| ratings[place[it]].map(|it| (it.elo * 1e3).round() as i64);
        self.order.sort_by_key(|&it| std::cmp::Reverse(height(it)));
    }

    fn warn(&mut self, runs: &[RunFolders], left_out: &BTreeMap<String, String>) {
        // An SPRT leaves the rest of its schedule unplayed on purpose.
        let stopped_by_test = |run: &RunFolders| {
            run.manifest.as_ref().is_some_and(|it| it.settings.contains_key("sprt"))
        };
        let mut warnings: Vec<String> = left_out
            .iter()
            .map(|(name, cause)| format!("{name} was left out, as it cannot start: {cause}"))
            .collect();
        warnings.extend(
            runs.iter().filter(|run| !stopped_by_test(run)).filter_map(RunFolders::missing),
        );
        warnings.extend(runs.iter().skip(1).filter_map(|run| {
            let (change, folder) = (runs[0].other_conditions(run)?, run.folders[0].display());
            Some(format!("{folder} was played under other conditions: {change}"))
        }));
        if self.is_duel() && self.tally.unpaired() > 0 {
            let games = counted(self.tally.unpaired(), "game");
            warnings.push(format!("the statistics on pairs leave out {games} with no partner"));
        }
        warnings.extend(self.tally.variety.warnings());
        self.warnings.extend(warnings.iter().map(|warning| printable(warning)));
    }
}
