//! What a book holds about one position.

use std::cmp::Reverse;
use std::ops::Neg;

use kado_rules::Placement;

/// A final margin for the side to move, in 1/32 square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Margin(pub i16);

impl Margin {
    pub const SQUARE: i16 = 32;

    /// The nearest margin to `squares`.
    pub fn new(squares: f32) -> Self {
        Self((squares * f32::from(Self::SQUARE)).round() as i16)
    }

    pub fn squares(self) -> f32 {
        f32::from(self.0) / f32::from(Self::SQUARE)
    }

    /// How far this falls short of `best`, in 1/32 square.
    pub fn loss(self, best: Self) -> i32 {
        i32::from(best.0) - i32::from(self.0)
    }
}

impl Neg for Margin {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// How a position's latest search was made. The greater of two is the one to trust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Provenance {
    /// The search found the best move of all, with its exact margin.
    pub solved: bool,
    /// Rises each time the book is grown by another searcher than the last.
    pub generation: u16,
    /// The nodes that the search was given.
    pub effort: u32,
    /// Tells searchers apart.
    pub searcher: u32,
    /// How many moves the search left out, because they already led to positions of the book.
    pub explored: u16,
}

/// A move of a filed position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub placement: Placement,
    /// Backed up from the position that the move leads to, if the book has it.
    pub margin: Margin,
    pub proven: bool,
    /// Whether the book has the position that the move leads to.
    pub explored: bool,
    /// What the position's latest search made of the move, if it was among its best.
    pub searched: Option<Margin>,
    /// The [practical](crate::practical) value.
    pub practical: Margin,
    /// How often a sparring partner has thought of the move.
    pub played: u16,
}

impl Edge {
    /// A move of which nothing but its `margin` is known.
    pub const fn new(placement: Placement, margin: Margin) -> Self {
        Self {
            placement,
            margin,
            proven: false,
            explored: false,
            searched: None,
            practical: margin,
            played: 0,
        }
    }

    /// Sorts the best move first, and among equals the one that more is known about.
    pub fn rank(&self) -> impl Ord + use<> {
        (Reverse((self.margin, self.proven, self.explored)), self.placement)
    }
}

/// A position as a file holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub provenance: Provenance,
    /// A shard added the position, and it has not been merged since.
    pub unmerged: bool,
    /// The nodes spent on the position, on those one move on, and so on down its main line.
    pub total_effort: u32,
    /// The sparring games that have come to the position.
    pub games: u32,
    /// Whether the best edge's margin is the position's exact value.
    pub proven: bool,
    /// In the order of [`Edge::rank`].
    pub edges: Vec<Edge>,
}

impl Record {
    /// No hope of a mistake is worth more than this loss against the best replies.
    const GREATEST_RISK: i32 = Margin::SQUARE as i32;

    /// The position's value.
    pub fn margin(&self) -> Margin {
        self.edges[0].margin
    }

    /// The moves that the book's owner may play. If the best is proven, only its proven equals may
    /// replace it.
    pub fn playable(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| match edge.margin.loss(self.margin()) {
            loss if self.edges[0].proven => edge.proven && loss == 0,
            loss => loss <= Self::GREATEST_RISK,
        })
    }

    /// The position's value if the book's owner is to move, and its opponent is fallible.
    pub fn practical(&self) -> Margin {
        self.playable().map(|edge| edge.practical).max().unwrap_or_else(|| self.margin())
    }

    /// The moves that lead to positions of the book.
    pub fn explored(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.explored)
    }
}
