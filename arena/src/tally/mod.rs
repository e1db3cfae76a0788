//! Running totals of games. They are whole numbers, so the order of the games cannot matter.

mod ranking;
mod variety;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::time::Duration;

use kado_rules::{BySide, Rules, Side};

pub(crate) use ranking::{Place, Ranking};

use crate::results::{End, GameRecord};
use crate::stats::{Outcome, Pairs};
use variety::{Sighting, Variety};

/// Wins, draws and losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

/// One player's games against one opponent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeadToHead {
    pub results: Results,
    pub pairs: Pairs,
    /// Without the games that repeat an earlier one. Ratings rest on these.
    pub distinct_results: Results,
    /// Without the pairs that repeat an earlier one. The statistics on pairs rest on these.
    pub distinct_pairs: Pairs,
    /// The sum of its margins.
    pub margin: i64,
}

/// One player's games against everybody.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub name: String,
    /// A key that sorts the players as they were named, or else by their first game.
    pub named: (u64, u64),
    pub results: Results,
    pub by_side: BySide<Results>,
    /// Without the games that repeat an earlier one.
    pub distinct_by_side: BySide<Results>,
    /// The sum of its margins.
    pub margin: i64,
    pub forfeits: u64,
    /// The sum over the games that have a CPU time, and their number.
    pub cpu: (Duration, u32),
    pub slowest: Option<Duration>,
}

/// A game that waits for the other of its pair.
#[derive(Clone, Copy, Debug)]
struct HalfPair {
    /// For the player with the lower index.
    outcome: Outcome,
    winner: Option<Side>,
    sighting: Sighting,
}

/// A pair that repeats no earlier one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DistinctPair {
    pub run: usize,
    pub number: u64,
    /// For the player with the lower index.
    pub outcomes: [Outcome; 2],
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub players: Vec<Totals>,
    index: HashMap<String, usize>,
    /// By player and opponent, so each pairing is here once from either side.
    pub meetings: BTreeMap<(usize, usize), HeadToHead>,
    /// By run, players and pair.
    halves: HashMap<(usize, [usize; 2], u64), HalfPair>,
    /// From the first mover's side.
    pub by_colour: Results,
    /// How many games were played out, by first mover and by its margin.
    pub margins: BTreeMap<(usize, i64), u64>,
    pub distinct_pairs: Vec<DistinctPair>,
    pub variety: Variety,
    pub rules: Vec<Rules>,
}

impl Tally {
    /// Lists players ahead of any that only their games name.
    pub fn enter<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        for name in names {
            self.player(name, (0, self.players.len() as u64));
        }
    }

    /// Counts a game. Only games of the same `run` can form a pair.
    pub fn add(&mut self, run: usize, game: &GameRecord) {
        if !self.rules.contains(&game.rules) {
            self.rules.push(game.rules);
        }
        // The first named moves first in odd games.
        let named = |side| (game.game.div_ceil(2).max(1), (side as u64 + game.game % 2 + 1) % 2);
        let players = BySide::from_fn(|it| self.player(&game.players[it as usize], named(it)));
        let (score, cpu, slowest) = (BySide(game.score), BySide(game.cpu), BySide(game.slowest));
        let sighting = self.variety.add_game(game);
        for side in Side::BOTH {
            let (outcome, margin) =
                (game.outcome(side), i64::from(score[side]) - i64::from(score[!side]));
            let meeting = self.meetings.entry((players[side], players[!side])).or_default();
            meeting.results.add(outcome);
            meeting.margin += margin;
            if sighting.is_new {
                meeting.distinct_results.add(outcome);
            }
            if side == Side::First && game.end == End::Normal {
                *self.margins.entry((players[side], margin)).or_default() += 1;
            }
            let totals = &mut self.players[players[side]];
            totals.results.add(outcome);
            totals.by_side[side].add(outcome);
            if sighting.is_new {
                totals.distinct_by_side[side].add(outcome);
            }
            totals.margin += margin;
            totals.forfeits += u64::from(game.forfeiter() == Some(side));
            totals.slowest = totals.slowest.max(duration(slowest[side]));
            if let Some(time) = duration(cpu[side]) {
                totals.cpu = (totals.cpu.0.saturating_add(time), totals.cpu.1 + 1);
            }
        }
        self.by_colour.add(game.outcome(Side::First));
        self.pair_up(run, game, players, sighting);
    }

    fn pair_up(
        &mut self,
        run: usize,
        game: &GameRecord,
        players: BySide<usize>,
        sighting: Sighting,
    ) {
        let lower =
            if players[Side::First] <= players[Side::Second] { Side::First } else { Side::Second };
        let [one, other] = [players[lower], players[!lower]];
        let half = HalfPair { outcome: game.outcome(lower), winner: game.winner, sighting };
        let key = (run, [one, other], game.pair());
        let Some(earlier) = self.halves.remove(&key) else {
            self.halves.insert(key, half);
            return;
        };
        let by_colour = half.winner.is_some() && half.winner == earlier.winner;
        let is_new = self.variety.add_pair([earlier.sighting, sighting], by_colour);
        let outcomes = [earlier.outcome, half.outcome];
        for (key, [a, b]) in [((one, other), outcomes), ((other, one), outcomes.map(|it| !it))] {
            let meeting = self.meetings.entry(key).or_default();
            meeting.pairs.add(a, b);
            if is_new {
                meeting.distinct_pairs.add(a, b);
            }
        }
        self.distinct_pairs.extend(is_new.then(|| DistinctPair {
            run,
            number: game.pair(),
            outcomes,
        }));
    }

    fn player(&mut self, name: &str, named: (u64, u64)) -> usize {
        let index = self.index_of(name).unwrap_or_else(|| {
            self.index.insert(name.to_owned(), self.players.len());
            self.players.push(Totals { name: name.to_owned(), named, ..Totals::default() });
            self.players.len() - 1
        });
        self.players[index].named = self.players[index].named.min(named);
        index
    }

    pub fn games(&self) -> u64 {
        self.by_colour.games()
    }

    /// The games whose pair is not complete.
    pub fn unpaired(&self) -> u64 {
        self.halves.len() as u64
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    pub fn has_played(&self, name: &str) -> bool {
        self.index_of(name).is_some_and(|index| self.players[index].results.games() > 0)
    }

    pub fn between(&self, player: usize, opponent: usize) -> HeadToHead {
        self.meetings.get(&(player, opponent)).copied().unwrap_or_default()
    }

    /// If there are exactly two players, the games as the first named saw them.
    pub fn duel(&self) -> Option<HeadToHead> {
        let [one, other] = &self.players[..] else { return None };
        Some(if one.named <= other.named { self.between(0, 1) } else { self.between(1, 0) })
    }
}

fn duration(seconds: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds?).ok()
}

impl Results {
    fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Win => &mut self.wins,
            Outcome::Draw => &mut self.draws,
            Outcome::Loss => &mut self.losses,
        } += 1;
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The mean of a total over these games.
    pub fn mean(self, total: f64) -> Option<f64> {
        (self.games() > 0).then(|| total / self.games() as f64)
    }

    /// The share of the points, from 0 to 1.
    pub fn score(self) -> Option<f64> {
        self.mean(self.points())
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}
