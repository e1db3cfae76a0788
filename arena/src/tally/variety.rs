//! Whether the games differ enough for their statistics to mean something.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use kado_rules::{Move, Start, Symmetry};

use crate::results::GameRecord;
use crate::text::counted;

/// The share of pairs won by one colour twice, from which on colour is said to decide.
const NEARLY_ALL: f64 = 0.85;

#[derive(Debug, Default)]
pub(crate) struct Variety {
    games: HashSet<u64>,
    pairs: HashSet<u64>,
    pair_count: u64,
    decided_by_colour: u64,
}

impl Variety {
    /// Counts a game, and gives a digest of its moves and players for [`Variety::add_pair`].
    pub(super) fn add_game(&mut self, game: &GameRecord) -> u64 {
        let moves = game.parsed_moves();
        let start = moves.first().and_then(|mv| Start::covered_by(mv.placement()?));
        // A game is the same as its mirror image, and as its half turn from the other start cell.
        let images = match start.unwrap_or_default() {
            Start::TopLeft => [Symmetry::IDENTITY, Symmetry::DIAGONAL],
            Start::BottomRight => [Symmetry::HALF_TURN, Symmetry::ANTIDIAGONAL],
        };
        let image = |it: Symmetry| moves.iter().map(|&mv| it.apply(mv)).map(Move::bits).collect();
        let [one, other]: [Vec<u16>; 2] = images.map(image);
        let moves = digest(one.min(other));
        self.games.insert(moves);
        digest((moves, &game.players))
    }

    pub(super) fn add_pair(&mut self, mut games: [u64; 2], decided_by_colour: bool) {
        games.sort_unstable();
        self.pairs.insert(digest(games));
        self.pair_count += 1;
        self.decided_by_colour += u64::from(decided_by_colour);
    }

    pub fn distinct_games(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let pairs = counted(self.pair_count, "pair");
        let repeats = self.pair_count - self.pairs.len() as u64;
        let repeated = (repeats > 0).then(|| {
            format!(
                "{repeats} of {pairs} repeat an earlier pair move for move, so the intervals are \
                 too narrow; use more openings, or engines that vary their play"
            )
        });
        let by_colour = self.decided_by_colour;
        let lopsided = by_colour > 1 && by_colour as f64 >= NEARLY_ALL * self.pair_count as f64;
        let lopsided = lopsided.then(|| {
            format!(
                "colour decided {by_colour} of {pairs}: the same side won both games, which says \
                 little about the engines; use balanced openings"
            )
        });
        repeated.into_iter().chain(lopsided)
    }
}

fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
