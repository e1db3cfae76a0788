//! Which games a tournament has, and their numbers.

use kado_base::Shard;
use kado_rules::Side;
use serde::{Deserialize, Serialize};

/// The games of a tournament, in an order that only ever grows at its end.
///
/// In each round every pairing plays one pair. A late entrant begins a new stage, which holds the
/// pairs that the earlier stages lack, so no game ever changes its number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// Whether only the first entrant meets the others.
    gauntlet: bool,
    /// Of two entrants, the one that always moves first. Each pair then has only that game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_mover: Option<usize>,
    stages: Vec<Stage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Stage {
    entrants: usize,
    rounds: u64,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 1. An odd game and the next are a pair.
    pub game: u64,
    /// From 0.
    pub round: u64,
    /// The entrants, with the first mover first.
    pub players: [usize; 2],
}

impl Schedule {
    pub fn new(gauntlet: bool, entrants: usize, rounds: u64) -> Self {
        Self { gauntlet, first_mover: None, stages: vec![Stage { entrants, rounds }] }
    }

    /// The same for two entrants, of which the first named keeps to `side`, if there is one.
    pub fn with_side(self, side: Option<Side>) -> Self {
        Self { first_mover: side.map(|side| side as usize), ..self }
    }

    /// Grows to `entrants` and `rounds`, neither of which may be fewer than before.
    pub fn extend(&mut self, entrants: usize, rounds: u64) {
        self.stages.pop_if(|last| last.entrants == entrants);
        self.stages.push(Stage { entrants, rounds });
    }

    /// Whether a schedule that was read from a file is one for so many entrants.
    pub fn suits(&self, entrants: usize) -> bool {
        self.last().entrants == entrants
            && self.first_mover.is_none_or(|it| entrants == 2 && it < entrants)
            && self.stages.is_sorted_by(|a, b| a.entrants < b.entrants && a.rounds <= b.rounds)
    }

    /// Whether the two give the same number to every game that both have.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut same_length = other.clone();
        same_length.extend(other.last().entrants, self.rounds());
        *self == same_length
    }

    pub fn rounds(&self) -> u64 {
        self.last().rounds
    }

    /// How many games a pairing plays in each round.
    pub const fn games_a_round(&self) -> u64 {
        if self.first_mover.is_some() { 1 } else { 2 }
    }

    pub fn games(&self, shard: Shard) -> u64 {
        let pairs =
            self.rounds().saturating_mul(self.pairings(self.last().entrants).count() as u64);
        let share = pairs.saturating_sub(shard.index() - 1).div_ceil(shard.count());
        share.saturating_mul(self.games_a_round())
    }

    pub fn fixtures(&self, shard: Shard) -> impl Iterator<Item = Fixture> + Send {
        let earlier = std::iter::once(Stage::default()).chain(self.stages.iter().copied());
        let pairs = earlier.zip(&self.stages).flat_map(move |(earlier, stage)| {
            (0..stage.rounds).flat_map(move |round| {
                self.pairings(stage.entrants)
                    .filter(move |&[_, later]| later >= earlier.entrants || round >= earlier.rounds)
                    .map(move |pairing| (round, pairing))
            })
        });
        let games = (0..).zip(pairs).filter(move |&(pair, _)| shard.holds(pair)).flat_map(
            |(pair, (round, [one, other]))| {
                [(1, [one, other]), (2, [other, one])].map(|(leg, players)| Fixture {
                    game: 2 * pair + leg,
                    round,
                    players,
                })
            },
        );
        games.filter(|game| self.first_mover.is_none_or(|it| it == game.players[0]))
    }

    /// Who meets whom in a round, among so many entrants.
    pub fn pairings(&self, entrants: usize) -> impl Iterator<Item = [usize; 2]> + Send + use<> {
        let leaders = if self.gauntlet { 1 } else { entrants };
        (0..leaders).flat_map(move |one| (one + 1..entrants).map(move |other| [one, other]))
    }

    fn last(&self) -> Stage {
        self.stages.last().copied().unwrap_or_default()
    }
}

/// The shard that a game falls to, in the same split as `sibling`. Shards take the pairs in turn.
pub(crate) fn shard_of(game: u64, sibling: Shard) -> Shard {
    sibling.holder_of((game - 1) / 2)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn all(schedule: &Schedule) -> Vec<Fixture> {
        schedule.fixtures(Shard::WHOLE).collect()
    }

    #[test]
    fn growing_keeps_every_number_and_adds_each_game_once() {
        for gauntlet in [false, true] {
            let mut schedule = Schedule::new(gauntlet, 2, 2);
            for (entrants, rounds) in [(2, 3), (4, 3), (4, 5), (5, 6)] {
                let before = all(&schedule);
                schedule.extend(entrants, rounds);
                let after = all(&schedule);
                assert_eq!(after[..before.len()], before);
                assert!(after.iter().map(|it| it.game).eq(1..=schedule.games(Shard::WHOLE)));
                let games = |all: &[Fixture]| -> HashSet<_> {
                    all.iter().map(|it| (it.round, it.players)).collect()
                };
                assert_eq!(games(&after), games(&all(&Schedule::new(gauntlet, entrants, rounds))));
            }
        }
    }

    #[test]
    fn a_fixed_side_leaves_one_game_of_each_pair() {
        for (side, players, numbers) in
            [(Side::First, [0, 1], [1, 3, 5]), (Side::Second, [1, 0], [2, 4, 6])]
        {
            let schedule = Schedule::new(false, 2, 3).with_side(Some(side));
            let games = all(&schedule).into_iter().map(|it| (it.game, it.players));
            assert!(games.eq(numbers.map(|game| (game, players))));
            assert!(Shard::all(2).map(|shard| schedule.games(shard)).eq([2, 1]));
        }
    }

    #[test]
    fn shards_share_out_whole_pairs() {
        let schedule = Schedule::new(false, 3, 3);
        let mut merged = Vec::new();
        for shard in Shard::all(4) {
            let dealt: Vec<Fixture> = schedule.fixtures(shard).collect();
            assert_eq!(dealt.len() as u64, schedule.games(shard));
            assert!(dealt.iter().all(|it| shard_of(it.game, shard) == shard));
            merged.extend(dealt);
        }
        merged.sort_by_key(|it| it.game);
        assert_eq!(merged, all(&schedule));
    }
}
