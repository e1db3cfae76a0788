//! Playing strength from 1 to 9.

use rand::Rng;

use crate::search::Root;

/// A strength from 1, a beginner's opponent, to 9, the full engine.
///
/// A level is bounded by nodes, so it is as strong on any machine. The lower ones overlook moves
/// as a person does: they choose among a few, sampled from the policy.
///
/// ```
/// use kado_engine::Level;
///
/// assert_eq!(Level::new(3).map(Level::number), Some(3));
/// assert_eq!(Level::new(10), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

struct Handicap {
    nodes: u64,
    /// How many moves are considered at all.
    moves: usize,
    /// The temperature at which they are sampled from the policy.
    temperature: f32,
}

const HANDICAPS: [Handicap; 9] = [
    Handicap { nodes: 1, moves: 1, temperature: 4.0 },
    Handicap { nodes: 2, moves: 2, temperature: 3.0 },
    Handicap { nodes: 4, moves: 3, temperature: 2.0 },
    Handicap { nodes: 12, moves: 4, temperature: 1.4 },
    Handicap { nodes: 100, moves: 6, temperature: 1.0 },
    Handicap { nodes: 1_000, moves: 12, temperature: 1.0 },
    Handicap { nodes: 10_000, moves: 30, temperature: 0.7 },
    Handicap { nodes: 100_000, moves: usize::MAX, temperature: 0.3 },
    Handicap { nodes: 1_000_000, moves: usize::MAX, temperature: 0.1 },
];

impl Level {
    /// The level with this number, if it is from 1 to 9.
    pub const fn new(number: u8) -> Option<Self> {
        if matches!(number, 1..=9) { Some(Self(number)) } else { None }
    }

    /// 1 to 9.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The most nodes that a move takes.
    pub const fn nodes(self) -> u64 {
        self.handicap().nodes
    }

    const fn handicap(self) -> &'static Handicap {
        &HANDICAPS[self.0 as usize - 1]
    }

    /// Whether the level considers every move, and so may use the book and the solver.
    pub(super) const fn considers_all_moves(self) -> bool {
        self.handicap().moves == usize::MAX
    }

    /// The part of `root` that a player of this level notices.
    pub(super) fn sample(self, root: Root, rng: &mut impl Rng) -> Root {
        root.shuffled(self.handicap().temperature, rng).truncated(self.handicap().moves)
    }
}
