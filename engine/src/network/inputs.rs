//! The evaluation's inputs: counts from a [`Survey`], as bytes from 0 to 127, in fours.
//!
//! Within each group, the side to move comes first.

use kado_rules::Piece;
use kado_rules::simd::Kernel;

use super::layout::ACTIVATION_ONE;
use super::terrain::{FRONTIER_QUADS, RING_QUADS, TEXTURE_QUADS, Terrain};
use crate::survey::{Survey, Zone};

/// For each piece: that it is in hand, and its legal, safe and later chances.
pub const PIECES: usize = 2 * Piece::COUNT;
/// The size of each zone, and of the overlap of each of ours with each of theirs.
pub const ZONES: usize = (2 + Zone::COUNT) * Zone::COUNT / 4;
/// Each piece's private chances.
pub const PRIVATE: usize = (2 * Piece::COUNT).div_ceil(4);
/// See [`Terrain::rings`].
pub const RINGS: usize = 2 * RING_QUADS;
/// See [`Terrain::textures`].
pub const TEXTURES: usize = 2 * TEXTURE_QUADS;
/// See [`Terrain::frontiers`].
pub const FRONTIERS: usize = 2 * FRONTIER_QUADS;
/// The fours of all groups.
pub const QUADS: usize = PIECES + ZONES + PRIVATE + RINGS + TEXTURES + FRONTIERS;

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

/// For each four, what its counts are multiplied by, so that small ones use the range too.
const GAINS: [[u8; 4]; QUADS] = {
    const CORNERS: u8 = 6;
    let mut gains = [[1; 4]; QUADS];
    let mut i = 0;
    while i < ZONES {
        if i % 2 == 0 {
            gains[PIECES + i] = [CORNERS, CORNERS, 1, 1];
        }
        if i / 2 == 2 + Zone::BigCorners as usize || i / 2 == 2 + Zone::Corners as usize {
            gains[PIECES + i] = [CORNERS; 4];
        }
        i += 1;
    }
    i = 0;
    while i < RINGS + TEXTURES + FRONTIERS {
        gains[QUADS - FRONTIERS - TEXTURES - RINGS + i] = if i < RINGS {
            if i % RING_QUADS == 0 { [2 * CORNERS; 4] } else { [2; 4] }
        } else if i < RINGS + TEXTURES {
            [1, 1, CORNERS, CORNERS]
        } else {
            [[1, 2, 1, 2, 2, 1, 3, 3, 3, 1][(i - RINGS - TEXTURES) % FRONTIER_QUADS]; 4]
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
    /// A bit for each piece in hand. The fours of the other pieces are zero.
    pub in_hand: u64,
}

impl Inputs {
    /// The inputs for the surveyed position.
    #[inline(always)]
    pub fn of<K: Kernel>(kernel: K, survey: &Survey) -> Self {
        let sides = [&survey.ours, &survey.theirs];
        let mut quads = [[0; 4]; QUADS];
        let (pieces, rest) = quads.split_at_mut(PIECES);
        let (zones, rest) = rest.split_at_mut(ZONES);
        let (private, rest) = rest.split_at_mut(PRIVATE);
        let (rings, rest) = rest.split_at_mut(RINGS);
        let (textures, frontiers) = rest.split_at_mut(TEXTURES);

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
        }
        count_zones(kernel, survey, zones);

        for (input, gain) in
            quads[PIECES..].as_flattened_mut().iter_mut().zip(GAINS[PIECES..].as_flattened())
        {
            *input = (u16::from(*input) * u16::from(*gain)).min(127) as u8;
        }
        Self {
            quads,
            in_hand: u64::from(sides[0].hand.bits())
                | u64::from(sides[1].hand.bits()) << Piece::COUNT,
        }
    }
}

/// Our zones' sizes, their zones' sizes, and then each of ours within each of theirs.
#[inline(always)]
fn count_zones<K: Kernel>(kernel: K, survey: &Survey, quads: &mut [[u8; 4]]) {
    let (ours, _) = survey.ours.zones.as_chunks::<4>();
    let (theirs, _) = survey.theirs.zones.as_chunks::<4>();
    for half in 0..2 {
        let [a, b, c, d] = ours[half];
        quads[half] =
            kernel.counts([kernel.load(a), kernel.load(b), kernel.load(c), kernel.load(d)]);
        let [a, b, c, d] = theirs[half];
        let [a, b, c, d] = [kernel.load(a), kernel.load(b), kernel.load(c), kernel.load(d)];
        quads[2 + half] = kernel.counts([a, b, c, d]);
        for (i, &zone) in survey.ours.zones.iter().enumerate() {
            let zone = kernel.load(zone);
            quads[4 + 2 * i + half] = kernel.counts([zone & a, zone & b, zone & c, zone & d]);
        }
    }
}
