//! The evaluation's inputs: counts from a [`Survey`], as bytes from 0 to 127, in fours.

use kado_rules::Piece;
use kado_rules::simd::{Kernel, Plane};

use super::layout::ACTIVATION_ONE;
use crate::survey::{Survey, Zone};

/// Four for each piece of each side: that it is in hand, and its three counts of chances.
pub const PIECE_INPUTS: usize = 2 * Piece::COUNT * 4;
/// The size of each side's zones, and of the overlap of each of ours with each of theirs.
pub const ZONE_INPUTS: usize = (2 + Zone::COUNT) * Zone::COUNT;
/// All inputs.
pub const INPUTS: usize = PIECE_INPUTS + ZONE_INPUTS;
/// The number of fours.
pub const QUADS: usize = INPUTS / 4;

/// `n / (n + 4)`: a piece's first few chances matter most.
const SQUASHED: [u8; 256] = {
    let mut table = [0; 256];
    let mut n = 0;
    while n < table.len() {
        table[n] = (127 * n / (n + 4)) as u8;
        n += 1;
    }
    table
};

/// The inputs for one position.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The values, in fours.
    pub quads: [[u8; 4]; QUADS],
    /// Bit `i` is set if `quads[i]` counts. The others, for pieces that are gone, stand for zeros.
    pub live: u64,
}

impl Inputs {
    /// The inputs for the surveyed position.
    #[inline(always)]
    pub fn of<K: Kernel>(kernel: K, survey: &Survey) -> Self {
        let mut quads = [[0; 4]; QUADS];
        let (pieces, zones) = quads.split_at_mut(2 * Piece::COUNT);
        for (side, quads) in
            [&survey.ours, &survey.theirs].into_iter().zip(pieces.chunks_mut(Piece::COUNT))
        {
            for (quad, chances) in quads.iter_mut().zip(&side.chances) {
                *quad = [
                    ACTIVATION_ONE as u8,
                    SQUASHED[usize::from(chances.legal)],
                    SQUASHED[usize::from(chances.safe)],
                    SQUASHED[usize::from(chances.later)],
                ];
            }
        }

        let (rows, _) = zones.as_flattened_mut().as_chunks_mut::<{ Zone::COUNT }>();
        for i in 0..Zone::COUNT {
            rows[0][i] = size(survey.ours.zones[i].len(), i);
            rows[1][i] = size(survey.theirs.zones[i].len(), i);
            let ours = kernel.load(survey.ours.zones[i]);
            for (j, &theirs) in survey.theirs.zones.iter().enumerate() {
                rows[2 + i][j] = size((ours & kernel.load(theirs)).store().len(), i.min(j));
            }
        }

        let hands = u64::from(survey.ours.hand.bits())
            | u64::from(survey.theirs.hand.bits()) << Piece::COUNT;
        Self { quads, live: hands | ((1 << (ZONE_INPUTS / 4)) - 1) << (2 * Piece::COUNT) }
    }

    /// All the inputs in order, zeros included.
    #[inline(always)]
    pub fn dense(mut self) -> [u8; INPUTS] {
        for (i, quad) in self.quads.iter_mut().enumerate() {
            *quad = if self.live >> i & 1 == 0 { [0; 4] } else { *quad };
        }
        bytemuck::cast(self.quads)
    }
}

/// The input for a count of cells that all lie in `zone`. Corners are few, so each counts more.
#[inline(always)]
fn size(cells: usize, zone: usize) -> u8 {
    (if zone <= Zone::Corners as usize { 6 * cells } else { cells }).min(127) as u8
}
