//! The evaluation: two hidden layers of 8-bit weights, which correct the present margin.

use kado_rules::Position;
use kado_rules::simd::Kernel;

use super::file::Tensors;
use super::inputs::{Inputs, QUADS};
use super::layout::{self, ACTIVATION_ONE, FIRST, OUTPUT_ONE, SECOND, WEIGHT_ONE};
use crate::Score;
use crate::survey::Survey;

/// The weights from four inputs to sixteen units: one cache line, and one step of a kernel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([[i8; 4]; 16]);

/// A layer of `16 * TILES` units.
struct Layer<const TILES: usize> {
    /// By four inputs.
    weights: Vec<[Tile; TILES]>,
    bias: [[i32; 16]; TILES],
}

impl<const TILES: usize> Layer<TILES> {
    fn new(weights: &[i16], bias: &[i16]) -> Self {
        let units = 16 * TILES;
        let tile = |rows: &[i16], tile: usize| {
            Tile(std::array::from_fn(|unit| {
                std::array::from_fn(|input| rows[input * units + 16 * tile + unit] as i8)
            }))
        };
        Self {
            weights: weights
                .chunks(4 * units)
                .map(|rows| std::array::from_fn(|i| tile(rows, i)))
                .collect(),
            bias: std::array::from_fn(|tile| {
                std::array::from_fn(|unit| bias[16 * tile + unit].into())
            }),
        }
    }

    /// The activations for the fours of `inputs` whose bit is set in `live`.
    #[inline(always)]
    fn forward<K: Kernel>(
        &self,
        kernel: K,
        inputs: &[[u8; 4]],
        mut live: u64,
    ) -> [[u8; 16]; TILES] {
        let mut sums = self.bias;
        while live != 0 {
            let quad = live.trailing_zeros() as usize;
            live &= live - 1;
            for (sums, tile) in sums.iter_mut().zip(&self.weights[quad]) {
                kernel.add_dots(sums, inputs[quad], &tile.0);
            }
        }
        let mut activations = [[0; 16]; TILES];
        for (activation, sum) in activations.as_flattened_mut().iter_mut().zip(sums.as_flattened())
        {
            *activation = ((sum + WEIGHT_ONE / 2) >> WEIGHT_ONE.ilog2()).clamp(0, 127) as u8;
        }
        activations
    }
}

/// The weights of the evaluation.
pub struct Value {
    first: Layer<{ FIRST / 16 }>,
    second: Layer<{ SECOND / 16 }>,
    output: [i16; SECOND],
}

const _: () = assert!(QUADS <= 64 && FIRST / 4 <= 64, "a u64 marks the live inputs");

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
                let first = self.first.forward(kernel, &inputs.quads, inputs.live);
                let (quads, _) = first.as_flattened().as_chunks();
                let second = self.second.forward(kernel, quads, u64::MAX >> (64 - FIRST / 4));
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
