//! A layer of units with 8-bit weights and inputs.

use kado_rules::simd::Kernel;

use super::layout::{ACTIVATION_ONE, WEIGHT_ONE};

/// The weights from four inputs to sixteen units: one cache line, and one step of a kernel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[i8; 4]; 16]);

/// A unit's sum of 2, where it saturates.
const SUM_OF_TWO: i32 = 2 * ACTIVATION_ONE * WEIGHT_ONE;

/// A layer of `16 * TILES` units, worked out `BLOCK` tiles at a time so that the sums stay in registers.
pub struct Layer<const TILES: usize, const BLOCK: usize> {
    /// By block, and then by four inputs.
    blocks: Vec<Vec<[Tile; BLOCK]>>,
    bias: [[i32; 16]; TILES],
    /// A unit gives half its sum times the greater of its sum and this: 0 squares it, and 2 keeps it.
    least_factor: i32,
}

impl<const TILES: usize, const BLOCK: usize> Layer<TILES, BLOCK> {
    /// A layer whose units give their sums, held between 0 and 2, or half their squares.
    pub fn new(weights: &[i16], bias: &[i16], squared: bool) -> Self {
        let units = 16 * TILES;
        let tile = |rows: &[i16], tile: usize| {
            Tile(std::array::from_fn(|unit| {
                std::array::from_fn(|input| rows[input * units + 16 * tile + unit] as i8)
            }))
        };
        let block = |first: usize| {
            weights
                .chunks(4 * units)
                .map(|rows| std::array::from_fn(|i| tile(rows, first + i)))
                .collect()
        };
        Self {
            blocks: (0..TILES).step_by(BLOCK).map(block).collect(),
            bias: std::array::from_fn(|tile| {
                std::array::from_fn(|unit| {
                    bias.chunks(units).map(|row| i32::from(row[16 * tile + unit])).sum()
                })
            }),
            least_factor: if squared { 0 } else { SUM_OF_TWO },
        }
    }

    /// The activations for the fours of `inputs` that `chosen` has a bit for, and those from `rest` on.
    #[inline(always)]
    pub fn forward<K: Kernel>(
        &self,
        kernel: K,
        inputs: &[[u8; 4]],
        chosen: u64,
        rest: usize,
    ) -> [[u8; 16]; TILES] {
        let mut all_sums = self.bias;
        for (block, stored) in self.blocks.iter().zip(all_sums.as_chunks_mut::<BLOCK>().0) {
            let mut sums = *stored;
            let mut unread = chosen;
            while unread != 0 {
                let quad = unread.trailing_zeros() as usize;
                unread &= unread - 1;
                add_row(kernel, &mut sums, inputs[quad], &block[quad]);
            }
            for (&quad, row) in inputs[rest..].iter().zip(&block[rest..]) {
                add_row(kernel, &mut sums, quad, row);
            }
            *stored = sums;
        }
        let sums = all_sums;
        let mut activations = [[0; 16]; TILES];
        for (activation, sum) in activations.as_flattened_mut().iter_mut().zip(sums.as_flattened())
        {
            let sum = (*sum).clamp(0, 127 * WEIGHT_ONE);
            let product = sum * sum.max(self.least_factor);
            *activation = ((product + SUM_OF_TWO * WEIGHT_ONE / 2)
                >> (SUM_OF_TWO * WEIGHT_ONE).ilog2()) as u8;
        }
        activations
    }
}

#[inline(always)]
fn add_row<K: Kernel, const BLOCK: usize>(
    kernel: K,
    sums: &mut [[i32; 16]; BLOCK],
    inputs: [u8; 4],
    row: &[Tile; BLOCK],
) {
    for (sums, tile) in sums.iter_mut().zip(row) {
        kernel.add_dots(sums, inputs, &tile.0);
    }
}

/// The sum of `activations` times `weights`.
#[inline(always)]
pub fn weighted_sum<const TILES: usize>(activations: &[[u8; 16]; TILES], weights: &[i16]) -> i32 {
    let mut sum = 0;
    for (&activation, &weight) in activations.as_flattened().iter().zip(weights) {
        sum += i32::from(activation) * i32::from(weight);
    }
    sum
}
