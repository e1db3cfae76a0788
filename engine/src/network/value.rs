//! The evaluation: two hidden layers of 8-bit weights, which correct the present margin.

use kado_rules::Position;
use kado_rules::simd::Kernel;

use super::file::Tensors;
use super::inputs::{self, Inputs};
use super::layout::{self, ACTIVATION_ONE, FIRST, OUTPUT_ONE, SECOND, WEIGHT_ONE};
use crate::Score;
use crate::survey::Survey;

/// The weights from four inputs to sixteen units: one cache line, and one step of a kernel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[i8; 4]; 16]);

/// A layer of `16 * TILES` units, worked out `BLOCK` tiles at a time so that the sums stay in registers.
struct Layer<const TILES: usize, const BLOCK: usize> {
    /// By block, and then by four inputs.
    blocks: Vec<Vec<[Tile; BLOCK]>>,
    bias: [[i32; 16]; TILES],
}

impl<const TILES: usize, const BLOCK: usize> Layer<TILES, BLOCK> {
    fn new(weights: &[i16], bias: &[i16]) -> Self {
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
                std::array::from_fn(|unit| bias[16 * tile + unit].into())
            }),
        }
    }

    /// The activations for the fours of `inputs` that `chosen` has a bit for, and those from `rest` on.
    #[inline(always)]
    fn forward<K: Kernel>(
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
            *activation = ((sum + WEIGHT_ONE / 2) >> WEIGHT_ONE.ilog2()).clamp(0, 127) as u8;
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

/// The weights of the evaluation.
pub struct Value {
    first: Layer<{ FIRST / 16 }, 4>,
    second: Layer<{ SECOND / 16 }, 2>,
    output: [i16; SECOND],
}

impl Value {
    pub(super) fn new(tensors: &Tensors) -> Self {
        let first = layout::INPUT_GROUPS.map(|group| tensors.get(group)).concat();
        Self {
            first: Layer::new(&first, tensors.get(layout::FIRST_BIAS)),
            second: Layer::new(
                tensors.get(layout::SECOND_WEIGHTS),
                tensors.get(layout::SECOND_BIAS),
            ),
            output: std::array::from_fn(|unit| tensors.get(layout::OUTPUT)[unit]),
        }
    }

    /// The estimated score of an unfinished `position`, given its survey.
    #[inline(always)]
    pub fn evaluate<K: Kernel>(&self, kernel: K, position: &Position, survey: &Survey) -> Score {
        kernel.outlined(
            #[inline(always)]
            || {
                let inputs = Inputs::of(kernel, survey);
                let first =
                    self.first.forward(kernel, &inputs.quads, inputs.in_hand, inputs::PIECES);
                let (quads, _) = first.as_flattened().as_chunks();
                let second = self.second.forward(kernel, quads, 0, 0);
                let mut sum = 0;
                for (&activation, &weight) in second.as_flattened().iter().zip(&self.output) {
                    sum += i32::from(activation) * i32::from(weight);
                }
                let score = position.margin() * Score::SQUARE.0
                    + sum / (ACTIVATION_ONE * OUTPUT_ONE / Score::SQUARE.0);
                Score(score.clamp(-Score::INFINITY.0 / 2, Score::INFINITY.0 / 2))
            },
        )
    }
}
