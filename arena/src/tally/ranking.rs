//! The order of the standings.

use std::cmp::Ordering;

use super::{Results, Tally};

/// The rule of [`Tally::ranking`], for readers.
pub(crate) const RANKING_RULE: &str =
    "Ranked by score, then by wins less losses; equal results share a place.";

/// A player's place in the standings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// Its index in the tally.
    pub player: usize,
    /// One more than the number of players ahead of it. A player with no games has none.
    pub rank: Option<usize>,
    pub is_shared: bool,
}

impl Place {
    /// `2`, `=3` or `-`.
    pub fn label(self) -> String {
        let mark = if self.is_shared { "=" } else { "" };
        self.rank.map_or("-".into(), |rank| format!("{mark}{rank}"))
    }
}

impl Tally {
    /// `players` from the best down. Equals keep their order, and those with no games come last.
    pub fn ranking(&self, players: &[usize]) -> Vec<Place> {
        let results = |player: usize| self.players[player].results;
        self.ranking_by(players, |one, other| results(one).compare(results(other)))
    }

    /// The same by another rule, which says of two players with games whether the first is better.
    pub fn ranking_by(
        &self,
        players: &[usize],
        compare: impl Fn(usize, usize) -> Ordering,
    ) -> Vec<Place> {
        let (mut active, idle): (Vec<usize>, Vec<usize>) =
            players.iter().partition(|&&player| self.players[player].results.games() > 0);
        active.sort_by(|&one, &other| compare(other, one));
        let mut places = Vec::new();
        for equals in active.chunk_by(|&one, &other| compare(one, other).is_eq()) {
            let (rank, is_shared) = (Some(places.len() + 1), equals.len() > 1);
            places.extend(equals.iter().map(|&player| Place { player, rank, is_shared }));
        }
        places.extend(idle.into_iter().map(|player| Place {
            player,
            rank: None,
            is_shared: false,
        }));
        places
    }
}

impl Results {
    /// Compares shares of the points in whole numbers, so that equal shares are equal.
    fn compare(self, other: Self) -> Ordering {
        let lead = |it: Self| i128::from(it.wins) - i128::from(it.losses);
        let shares =
            (lead(self) * i128::from(other.games())).cmp(&(lead(other) * i128::from(self.games())));
        shares.then(lead(self).cmp(&lead(other)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn score_ranks_first_and_equal_results_share_a_place() {
        let table = [(0, 0, 0), (0, 0, 1), (3, 0, 3), (1, 0, 0), (0, 2, 0), (5, 0, 0), (0, 0, 4)];
        let mut tally = Tally::default();
        tally.enter(["a", "b", "c", "d", "e", "f", "g"]);
        for (player, (wins, draws, losses)) in tally.players.iter_mut().zip(table) {
            player.results = Results { wins, draws, losses };
        }
        let line = |it: &Place| format!("{} {}", it.label(), tally.players[it.player].name);
        let lines: Vec<String> = tally.ranking(&[0, 1, 2, 3, 4, 5, 6]).iter().map(line).collect();
        assert_eq!(lines, ["1 f", "2 d", "=3 c", "=3 e", "5 b", "6 g", "- a"]);
    }
}
