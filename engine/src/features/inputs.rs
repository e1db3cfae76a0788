//! The evaluation's inputs: counts from a [`Survey`], as bytes from 0 to 127, in fours.
//!
//! Within each group, the side to move comes first.

use kado_rules::Piece;
use kado_rules::simd::Kernel;

use super::packing::{PACKING_QUADS, pack};
use super::terrain::{FRONTIER_QUADS, RING_QUADS, SPACE_QUADS, TEXTURE_QUADS, Terrain};
use crate::features::survey::{Area, Survey};
use crate::network::layout::ACTIVATION_ONE;

/// For each piece: that it is in hand, and its legal, safe and later chances.
pub const PIECES: usize = 2 * Piece::COUNT;
/// One input for each number of pieces on the board.
pub const PHASE: usize = (2 * Piece::COUNT + 1).div_ceil(4);
/// The size of each area, and of the overlap of each of ours with each of theirs.
pub const AREAS: usize = (2 + Area::COUNT) * Area::COUNT / 4;
/// Each piece's private chances.
pub const PRIVATE: usize = (2 * Piece::COUNT).div_ceil(4);
/// See [`Terrain::rings`].
pub const RINGS: usize = 2 * RING_QUADS;
/// See [`Terrain::textures`].
pub const TEXTURES: usize = 2 * TEXTURE_QUADS;
/// See [`Terrain::frontiers`].
pub const FRONTIERS: usize = 2 * FRONTIER_QUADS;
/// See [`Terrain::spaces`].
pub const SPACES: usize = 2 * SPACE_QUADS;
/// See [`pack`].
pub const PACKINGS: usize = 2 * PACKING_QUADS;
/// The fours of the first groups, most of which are zero.
pub const SPARSE: usize = PIECES + PHASE;
/// The fours of all groups.
pub const QUADS: usize =
    SPARSE + AREAS + PRIVATE + RINGS + TEXTURES + FRONTIERS + SPACES + PACKINGS;

/// With fewer pieces on the board, a packing tells nothing new and takes long.
const PACKINGS_FROM: usize = 14;

/// `n / (n + 4)`: a piece's first few chances matter most.
pub(super) const SQUASHED: [u8; 256] = {
    let mut table = [0; 256];
    let mut n = 0;
    while n < table.len() {
        table[n] = (127 * n / (n + 4)) as u8;
        n += 1;
    }
    table
};

/// For each four, what its counts are multiplied by, so that small ones use the range too.
const GAINS: [[u8; 4]; QUADS] = {
    const CORNERS: u8 = 6;
    let mut gains = [[1; 4]; QUADS];
    let mut i = 0;
    while i < AREAS {
        if i % 2 == 0 {
            gains[SPARSE + i] = [CORNERS, CORNERS, 1, 1];
        }
        if i / 2 == 2 + Area::BigCorners as usize || i / 2 == 2 + Area::Corners as usize {
            gains[SPARSE + i] = [CORNERS; 4];
        }
        i += 1;
    }
    let rings = SPARSE + AREAS + PRIVATE;
    let (textures, frontiers) = (rings + RINGS, rings + RINGS + TEXTURES);
    let (spaces, packings) = (frontiers + FRONTIERS, QUADS - PACKINGS);
    i = rings;
    while i < QUADS {
        gains[i] = if i < textures {
            if (i - rings).is_multiple_of(RING_QUADS) { [2 * CORNERS; 4] } else { [2; 4] }
        } else if i < frontiers {
            [1, 1, CORNERS, CORNERS]
        } else if i < spaces {
            [[1, 2, 1, 2, 2, 1, 3, 3, 3, 1][(i - frontiers) % FRONTIER_QUADS]; 4]
        } else if i < packings {
            [[1, 1, 2, 3][(i - spaces) % SPACE_QUADS]; 4]
        } else {
            [[4, 12, 16, 16], [12, 4, 3, 64]][(i - packings) % PACKING_QUADS]
        };
        i += 1;
    }
    gains
};

/// The inputs for one position.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The values, in fours.
    pub quads: [[u8; 4]; QUADS],
    /// A bit for each of the first [`SPARSE`] fours that is not zero.
    pub used: u64,
}

impl Inputs {
    /// The inputs for the surveyed position.
    #[inline(always)]
    pub fn of<K: Kernel>(kernel: K, survey: &Survey) -> Self {
        let sides = [&survey.ours, &survey.theirs];
        let mut quads = [[0; 4]; QUADS];
        let (pieces, rest) = quads.split_at_mut(PIECES);
        let (phase, rest) = rest.split_at_mut(PHASE);
        let (areas, rest) = rest.split_at_mut(AREAS);
        let (private, rest) = rest.split_at_mut(PRIVATE);
        let (rings, rest) = rest.split_at_mut(RINGS);
        let (textures, rest) = rest.split_at_mut(TEXTURES);
        let (frontiers, rest) = rest.split_at_mut(FRONTIERS);
        let (spaces, packings) = rest.split_at_mut(SPACES);
        let placed = survey.pieces_placed();
        phase.as_flattened_mut()[placed] = ACTIVATION_ONE as u8;

        let terrains =
            [Terrain::new(kernel, sides[0], sides[1]), Terrain::new(kernel, sides[1], sides[0])];
        for (i, side) in sides.into_iter().enumerate() {
            for piece in side.hand {
                let (slot, chances) =
                    (i * Piece::COUNT + piece.index(), side.chances[piece.index()]);
                let squash = |count: u8| SQUASHED[usize::from(count)];
                pieces[slot] = [
                    ACTIVATION_ONE as u8,
                    squash(chances.legal),
                    squash(chances.safe),
                    squash(chances.later),
                ];
                private.as_flattened_mut()[slot] = squash(chances.private);
            }
            terrains[i].rings(&mut rings[i * RING_QUADS..]);
            terrains[i].textures(&mut textures[i * TEXTURE_QUADS..]);
            terrains[i].frontiers(&terrains[1 - i], &mut frontiers[i * FRONTIER_QUADS..]);
            terrains[i].spaces(&terrains[1 - i], &mut spaces[i * SPACE_QUADS..]);
            if placed >= PACKINGS_FROM {
                packings.as_chunks_mut().0[i] = pack(kernel, side, sides[1 - i].area(Area::Cover));
            }
        }
        count_areas(kernel, survey, areas);

        amplify(&mut quads[SPARSE..], &GAINS[SPARSE..]);
        let in_hand =
            u64::from(sides[0].hand.bits()) | u64::from(sides[1].hand.bits()) << Piece::COUNT;
        Self { quads, used: in_hand | 1 << (PIECES + placed / 4) }
    }
}

/// Multiplies each count by its gain, up to the largest input.
#[inline(always)]
pub(super) fn amplify(quads: &mut [[u8; 4]], gains: &[[u8; 4]]) {
    for (input, gain) in quads.as_flattened_mut().iter_mut().zip(gains.as_flattened()) {
        *input = (u16::from(*input) * u16::from(*gain)).min(127) as u8;
    }
}

/// Our areas' sizes, their areas' sizes, and then each of ours within each of theirs.
#[inline(always)]
fn count_areas<K: Kernel>(kernel: K, survey: &Survey, quads: &mut [[u8; 4]]) {
    let (ours, _) = survey.ours.areas.as_chunks::<4>();
    let (theirs, _) = survey.theirs.areas.as_chunks::<4>();
    for half in 0..2 {
        let [a, b, c, d] = ours[half];
        quads[half] =
            kernel.counts([kernel.load(a), kernel.load(b), kernel.load(c), kernel.load(d)]);
        let [a, b, c, d] = theirs[half];
        let [a, b, c, d] = [kernel.load(a), kernel.load(b), kernel.load(c), kernel.load(d)];
        quads[2 + half] = kernel.counts([a, b, c, d]);
        for (i, &area) in survey.ours.areas.iter().enumerate() {
            let area = kernel.load(area);
            quads[4 + 2 * i + half] = kernel.counts([area & a, area & b, area & c, area & d]);
        }
    }
}
