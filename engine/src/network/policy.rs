//! The policy: how promising each placement looks, at a few additions a placement.
//!
//! Each cell has a weight for each role that it can have next to a new piece. A placement's logit
//! is the sum over its [`Footprint`], plus a weight for the piece.

use arrayvec::ArrayVec;
use kado_rules::shape::Shape;
use kado_rules::simd::{Kernel, Plane};
use kado_rules::stencil::{each_piece, each_shape};
use kado_rules::{CellSet, Hand, Piece, Placement};
use seq_macro::seq;

use super::cell_features::{CELL_TABLES, CellRows, PIECE_TABLES, cell_rows, piece_rows};
use super::file::Tensors;
use crate::survey::{Outlook, Survey, Zone};

/// A cell's three weights take four places, and the board has three spare rows and cells on
/// each side, so that any footprint at any anchor is in range.
pub const SLOTS: usize = 4 * (256 + 2 * REACH);
const REACH: usize = 3 * 16 + 3;

/// Where the weights of the cell with this index begin, among the [`SLOTS`].
#[inline(always)]
pub const fn first_slot(cell: usize) -> usize {
    4 * (REACH + cell)
}

/// The slots that a shape adds up when its anchor has index 0. They move by 4 for each cell.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    slots: [u16; 21],
    len: usize,
}

const FOOTPRINTS: &[Footprint; Shape::COUNT] = &{
    let mut all = [Footprint { slots: [0; 21], len: 0 }; Shape::COUNT];
    let mut i = 0;
    while let Some(shape) = Shape::new(i / 49) {
        let (x, y) = ((i % 7) as i8 - 3, (i / 7 % 7) as i8 - 3);
        // The squared distance to the nearest square is the role: 0 on it, 1 beside, 2 diagonal.
        let mut role = 3;
        let mut square = 0;
        while square < 5 {
            let (dx, dy) = (shape.offsets()[square].0 - x, shape.offsets()[square].1 - y);
            if dx * dx + dy * dy < role {
                role = dx * dx + dy * dy;
            }
            square += 1;
        }
        if role < 3 {
            let print = &mut all[shape.index()];
            print.slots[print.len] =
                (first_slot(0) as i16 + 4 * (16 * y + x) as i16 + role as i16) as u16;
            print.len += 1;
        }
        i += 1;
    }
    all
};

impl Footprint {
    /// The slots of `placement`.
    pub fn slots(placement: Placement) -> impl Iterator<Item = usize> {
        let print = &FOOTPRINTS[placement.shape().index()];
        print.slots[..print.len]
            .iter()
            .map(move |&slot| usize::from(slot) + 4 * placement.anchor().index())
    }
}

/// The cells that some legal placement of `ours` has in its footprint.
#[inline(always)]
pub fn cells_in_play<K: Kernel>(kernel: K, ours: &Outlook) -> CellSet {
    (kernel.load(ours.zone(Zone::Cover)).around() & kernel.load(CellSet::BOARD)).store()
}

/// The weights of the policy.
pub struct Policy {
    cells: Box<[[[i16; 4]; CELL_ROWS]; CELL_TABLES.len()]>,
    pieces: [Vec<i16>; PIECE_TABLES.len()],
}

/// No cell table has more rows.
const CELL_ROWS: usize = 4096;

impl Policy {
    pub(super) fn new(tensors: &Tensors) -> Self {
        let mut cells: Box<[[[i16; 4]; CELL_ROWS]; CELL_TABLES.len()]> = bytemuck::zeroed_box();
        for (rows, table) in cells.iter_mut().zip(CELL_TABLES) {
            for (row, weights) in rows.iter_mut().zip(tensors.get(table).chunks(3)) {
                row[..3].copy_from_slice(weights);
            }
        }
        Self { cells, pieces: PIECE_TABLES.map(|table| tensors.get(table).to_vec()) }
    }

    /// Gives every legal placement of the side to move its logit.
    #[inline(always)]
    pub fn rank<K: Kernel>(&self, kernel: K, survey: &Survey, ranking: &mut Ranking) {
        let mut piece_weights = [0; Piece::COUNT];
        let mut playable = Hand::EMPTY;
        kernel.outlined(
            #[inline(always)]
            || {
                cell_rows(survey, &mut ranking.rows);
                for cell in cells_in_play(kernel, &survey.ours) {
                    let mut sums = [0i16; 4];
                    for (table, rows) in self.cells.iter().zip(&ranking.rows) {
                        let row = &table[usize::from(rows[cell.index()]) % CELL_ROWS];
                        sums = std::array::from_fn(|role| sums[role] + row[role]);
                    }
                    ranking.slots[first_slot(cell.index())..][..4]
                        .copy_from_slice(&sums.map(i32::from));
                }
                for piece in survey.ours.hand {
                    if survey.ours.chances[piece.index()].legal > 0 {
                        playable = playable.with(piece);
                        for (table, row) in self.pieces.iter().zip(piece_rows(&survey.ours, piece))
                        {
                            piece_weights[piece.index()] += i32::from(table[row]);
                        }
                    }
                }
            },
        );
        ranking.sum_footprints(&survey.ours, playable, &piece_weights);
    }
}

/// The legal placements with their logits. It is large, so it is refilled in place.
pub struct Ranking {
    rows: CellRows,
    /// Zero for the cells off the board.
    slots: [i32; SLOTS],
    /// The logit above the bits of the placement, so that keys are distinct and sort by logit.
    keys: ArrayVec<i32, PLACEMENTS>,
}

/// Every placement there is: the bound on the legal ones.
const PLACEMENTS: usize = 13_729;
const PLACEMENT_BITS: u32 = 15;

impl Default for Ranking {
    fn default() -> Self {
        Self { rows: [[0; 256]; CELL_TABLES.len()], slots: [0; SLOTS], keys: ArrayVec::new() }
    }
}

impl Ranking {
    #[inline(never)]
    fn sum_footprints(
        &mut self,
        ours: &Outlook,
        pieces: Hand,
        piece_weights: &[i32; Piece::COUNT],
    ) {
        self.keys.clear();
        each_piece(
            pieces,
            #[inline(always)]
            |piece| {
                each_shape(
                    piece,
                    #[inline(always)]
                    |shape| {
                        let print = &FOOTPRINTS[shape.index()];
                        for anchor in ours.anchors[shape.index()] {
                            let mut logit = piece_weights[piece.index()];
                            seq! { N in 0..21 {
                                if N < print.len {
                                    logit += self.slots[usize::from(print.slots[N]) + 4 * anchor.index()];
                                }
                            }}
                            self.keys.push(
                                logit << PLACEMENT_BITS
                                    | (shape.index() << 8 | anchor.index()) as i32,
                            );
                        }
                    },
                );
            },
        );
    }

    /// All the placements with their logits, best first.
    pub fn sorted(&self) -> impl Iterator<Item = (Placement, i32)> {
        let mut keys = self.keys.to_vec();
        keys.sort_unstable();
        keys.into_iter().rev().filter_map(decode)
    }

    /// The placements with their logits, best first. Each step scans them all, which beats sorting
    /// for the few that a node wants.
    #[inline(always)]
    pub fn best_first(&self) -> BestFirst<'_> {
        BestFirst { keys: &self.keys, below: i32::MAX }
    }
}

/// See [`Ranking::best_first`].
pub struct BestFirst<'a> {
    keys: &'a [i32],
    below: i32,
}

impl Iterator for BestFirst<'_> {
    type Item = (Placement, i32);

    #[inline(always)]
    fn next(&mut self) -> Option<(Placement, i32)> {
        let mut best = i32::MIN;
        for &key in self.keys {
            best = best.max(if key < self.below { key } else { i32::MIN });
        }
        self.below = best;
        decode(best)
    }
}

#[inline(always)]
fn decode(key: i32) -> Option<(Placement, i32)> {
    Some((Placement::from_trusted_bits(key as u16 % (1 << PLACEMENT_BITS))?, key >> PLACEMENT_BITS))
}
