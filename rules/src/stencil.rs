//! Tests of one shape at every anchor at once: the parts that move generation is made of.
//!
//! With a shape that is known at compile time, as in [`each_piece`] and [`each_shape`], every
//! table look-up here folds away and leaves a few vector operations.

use seq_macro::seq;

use crate::shape::{Offset, Shape};
use crate::simd::Plane;
use crate::{Hand, Piece};

/// The 13 cells within two edge steps of an anchor, which hold every shape.
const DIAMOND: [Offset; 13] = [
    (0, 0),
    (-1, 0),
    (1, 0),
    (-2, 0),
    (2, 0),
    (0, -1),
    (-1, -1),
    (1, -1),
    (0, 1),
    (-1, 1),
    (1, 1),
    (0, -2),
    (0, 2),
];

/// Each shape's offsets, as indices into [`DIAMOND`].
const SLOTS: &[[u8; 5]; Shape::COUNT] = &{
    let mut slots = [[0; 5]; Shape::COUNT];
    let mut i = 0;
    while i < Shape::COUNT * 5 {
        let (x, y) = Shape::from_index((i / 5) as u8).offsets()[i % 5];
        let mut slot = 0;
        while DIAMOND[slot].0 != x || DIAMOND[slot].1 != y {
            slot += 1;
        }
        slots[i / 5][i % 5] = slot as u8;
        i += 1;
    }
    slots
};

/// Calls `visit` on each piece of `hand`, from small to large, unrolled.
#[inline(always)]
pub fn each_piece(hand: Hand, mut visit: impl FnMut(Piece)) {
    seq! { INDEX in 0..21 {
        if hand.contains(Piece::from_index(INDEX)) {
            visit(Piece::from_index(INDEX));
        }
    }}
}

/// The largest piece of `hand` that is `wanted`, unrolled.
#[inline(always)]
pub fn largest_piece(hand: Hand, mut wanted: impl FnMut(Piece) -> bool) -> Option<Piece> {
    seq! { INDEX in 1..=21 {
        let piece = Piece::from_index(Piece::COUNT - INDEX);
        if hand.contains(piece) && wanted(piece) {
            return Some(piece);
        }
    }}
    None
}

/// Calls `visit` on each shape of `piece`, unrolled.
#[inline(always)]
pub fn each_shape(piece: Piece, mut visit: impl FnMut(Shape)) {
    seq! { N in 0..8 {
        if let Some(shape) = Shape::nth(piece, N) {
            visit(shape);
        }
    }}
}

/// A set of cells, shifted once for each place that a square can have in a shape.
#[derive(Clone, Copy, Debug)]
pub struct Stencil<P>([P; 13]);

impl<P: Plane> Stencil<P> {
    /// The stencil of `cells`, which must lie on the board.
    #[inline(always)]
    pub fn new(cells: P) -> Self {
        Self(seq!(SLOT in 0..13 { [#(cells.shift(-DIAMOND[SLOT].0, -DIAMOND[SLOT].1),)*] }))
    }

    #[inline(always)]
    fn planes(&self, shape: Shape) -> [P; 5] {
        seq!(N in 0..5 { [#(self.0[SLOTS[shape.index()][N] as usize],)*] })
    }

    /// The anchors at which `shape` lies wholly inside the set.
    #[inline(always)]
    pub fn holds(&self, shape: Shape) -> P {
        let planes = self.planes(shape);
        planes[0] & planes[1] & planes[2] & planes[3] & planes[4]
    }

    /// The anchors at which `shape` covers a member. Those that overhang the board are not excluded.
    #[inline(always)]
    pub fn meets(&self, shape: Shape) -> P {
        let planes = self.planes(shape);
        planes[0] | planes[1] | planes[2] | planes[3] | planes[4]
    }
}

/// The reverse of a [`Stencil`]: gathers placements, and gives the cells that they cover.
#[derive(Clone, Copy, Debug)]
pub struct Cover<P>([P; 13]);

impl<P: Plane> Cover<P> {
    /// No placement yet. `empty` is the empty plane.
    #[inline(always)]
    pub fn new(empty: P) -> Self {
        Self([empty; 13])
    }

    /// Adds `shape` at each of `anchors`.
    #[inline(always)]
    pub fn add(&mut self, shape: Shape, anchors: P) {
        seq!(N in 0..5 {
            let slot = SLOTS[shape.index()][N] as usize;
            self.0[slot] = self.0[slot] | anchors;
        });
    }

    /// The cells that some placement covers.
    #[inline(always)]
    pub fn cells(&self) -> P {
        let mut cells = self.0[0];
        seq!(SLOT in 1..13 {
            cells = cells | self.0[SLOT].shift(DIAMOND[SLOT].0, DIAMOND[SLOT].1);
        });
        cells
    }
}
