//! The evaluation: two hidden layers of 8-bit weights, which correct the present margin.

use kado_rules::Position;
use kado_rules::simd::Kernel;

use super::file::Tensors;
use super::layer::{Layer, weighted_sum};
use super::layout::{self, ACTIVATION_ONE, FIRST, OUTPUT_ONE, SECOND};
use crate::Score;
use crate::features::inputs::{self, Inputs};
use crate::features::survey::Survey;

/// The weights of the evaluation.
pub struct Value {
    first: Layer<{ FIRST / 16 }, 4>,
    second: Layer<{ SECOND / 16 }, 2>,
    output: [i16; SECOND],
}

impl Value {
    pub(super) fn new(tensors: &Tensors) -> Self {
        let first = layout::INPUT_GROUPS.map(|group| tensors.get(group)).concat();
        let squared = tensors.get(layout::SQUARED) != [0];
        Self {
            first: Layer::new(&first, tensors.get(layout::FIRST_BIAS), squared),
            second: Layer::new(
                tensors.get(layout::SECOND_WEIGHTS),
                tensors.get(layout::SECOND_BIAS),
                squared,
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
                let first = self.first.forward(kernel, &inputs.quads, inputs.used, inputs::SPARSE);
                let (quads, _) = first.as_flattened().as_chunks();
                let second = self.second.forward(kernel, quads, 0, 0);
                let sum = weighted_sum(&second, &self.output);
                let score = position.margin() * Score::SQUARE.0
                    + sum / (ACTIVATION_ONE * OUTPUT_ONE / Score::SQUARE.0);
                Score(score.clamp(-Score::INFINITY.0 / 2, Score::INFINITY.0 / 2))
            },
        )
    }
}
