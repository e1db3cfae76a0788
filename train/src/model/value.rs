//! The evaluation in real numbers, with its gradient.

use kado_engine::network::inputs::{Inputs, QUADS};
use kado_engine::network::layout::{self, ACTIVATION_ONE, INPUT_GROUPS, Tensor};
use kado_engine::survey::Survey;
use kado_rules::simd::{Kernel, Simd};
use kado_rules::with_kernel;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};

use super::Learner;
use super::parameter::{Parameter, Step};
use crate::samples::{Sample, utility, utility_slope};

const INPUTS: usize = 4 * QUADS;
/// The largest activation.
const CEILING: f32 = 127.0 / ACTIVATION_ONE as f32;
/// Output weights are in squares, and so this much larger than the others.
const OUTPUT_SCALE: f32 = 8.0;

#[derive(Clone, Debug)]
pub struct ValueModel {
    groups: [Parameter; INPUT_GROUPS.len()],
    first_bias: Parameter,
    second: Parameter,
    second_bias: Parameter,
    output: Parameter,
}

/// The activations of a batch, a row for each sample.
struct Pass {
    inputs: Array2<f32>,
    first: Array2<f32>,
    second: Array2<f32>,
    /// The score in squares.
    scores: Vec<f32>,
}

impl ValueModel {
    pub fn new(mut parameter: impl FnMut(Tensor) -> Parameter) -> Self {
        Self {
            groups: INPUT_GROUPS.map(&mut parameter),
            first_bias: parameter(layout::FIRST_BIAS),
            second: parameter(layout::SECOND_WEIGHTS),
            second_bias: parameter(layout::SECOND_BIAS),
            output: parameter(layout::OUTPUT),
        }
    }

    /// The range of the random weights that `tensor` starts with, if it is this model's.
    pub fn initial_spread(tensor: Tensor) -> f32 {
        match tensor {
            layout::OUTPUT => 0.2 * OUTPUT_SCALE,
            layout::SECOND_WEIGHTS => 0.2,
            _ if INPUT_GROUPS.contains(&tensor) => 0.06,
            _ => 0.0,
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.groups.iter().chain([&self.first_bias, &self.second, &self.second_bias, &self.output])
    }

    fn forward(&self, batch: &[Sample]) -> Pass {
        let inputs = with_kernel!(Simd::selected(), |kernel| inputs_of(kernel, batch));
        let activate = |sums: Array2<f32>, bias: &Parameter| {
            (sums + &bias.rounded).mapv_into(|sum| sum.clamp(0.0, CEILING))
        };
        let mut sums = Array2::zeros((batch.len(), layout::FIRST));
        for (group, inputs) in self.groups.iter().zip(by_group(&inputs)) {
            general_mat_mul(1.0, &inputs, &group.rounded, 1.0, &mut sums);
        }
        let first = activate(sums, &self.first_bias);
        let second = activate(first.dot(&self.second.rounded), &self.second_bias);
        let corrections = second.dot(&self.output.rounded);
        let scores = batch
            .iter()
            .zip(&corrections)
            .map(|(sample, more)| sample.position.margin() as f32 + more)
            .collect();
        Pass { inputs, first, second, scores }
    }

    #[cfg(test)]
    pub fn scores(&self, batch: &[Sample]) -> Vec<f32> {
        self.forward(batch).scores
    }
}

fn inputs_of<K: Kernel>(kernel: K, batch: &[Sample]) -> Array2<f32> {
    let mut survey = Survey::default();
    let mut values = Vec::with_capacity(batch.len() * INPUTS);
    kernel.outlined(
        #[inline(always)]
        || {
            for sample in batch {
                survey.take(kernel, &sample.position);
                values.extend(
                    Inputs::of(kernel, &survey)
                        .quads
                        .as_flattened()
                        .iter()
                        .map(|&input| f32::from(input) / ACTIVATION_ONE as f32),
                );
            }
        },
    );
    Array2::from_shape_vec((batch.len(), INPUTS), values).expect("a row of inputs for each sample")
}

/// The columns of `inputs` that belong to each of the groups.
fn by_group(inputs: &Array2<f32>) -> impl Iterator<Item = ArrayView2<'_, f32>> {
    INPUT_GROUPS.iter().scan(0, |end, group| {
        *end += group.rows;
        Some(inputs.slice(s![.., *end - group.rows..*end]))
    })
}

/// Carries `slopes` back through the clamp that gave `activations`, and into the layer's bias.
fn through_clamp(
    mut slopes: Array2<f32>,
    activations: &Array2<f32>,
    bias: &mut Parameter,
) -> Array2<f32> {
    Zip::from(&mut slopes).and(activations).for_each(|slope, &activation| {
        *slope *= if activation > 0.0 && activation < CEILING { 1.0 } else { 0.0 };
    });
    bias.gradient += &slopes.sum_axis(Axis(0));
    slopes
}

fn squared_error(batch: &[Sample], scores: &[f32]) -> f32 {
    batch
        .iter()
        .zip(scores)
        .map(|(sample, &score)| (utility(score) - sample.target).powi(2))
        .sum::<f32>()
        / batch.len() as f32
}

impl Learner for ValueModel {
    const BATCH: usize = 256;
    const LEARNING_RATE: f32 = 0.001;

    fn loss(&mut self, batch: &[Sample]) -> f32 {
        squared_error(batch, &self.forward(batch).scores)
    }

    fn learn(&mut self, batch: &[Sample], number: usize, learning_rate: f32) {
        let Pass { inputs, first, second, scores } = self.forward(batch);
        let slopes = Array2::from_shape_fn((batch.len(), 1), |(i, _)| {
            (utility(scores[i]) - batch[i].target) * utility_slope(scores[i])
        });
        self.output.gradient = second.t().dot(&slopes);
        let slopes =
            through_clamp(slopes.dot(&self.output.rounded.t()), &second, &mut self.second_bias);
        general_mat_mul(1.0, &first.t(), &slopes, 0.0, &mut self.second.gradient);
        let slopes =
            through_clamp(slopes.dot(&self.second.rounded.t()), &first, &mut self.first_bias);

        let step = Step { number, learning_rate, epsilon: 1e-4 };
        for (group, inputs) in self.groups.iter_mut().zip(by_group(&inputs)) {
            general_mat_mul(1.0, &inputs.t(), &slopes, 0.0, &mut group.gradient);
            group.descend(step);
        }
        for parameter in [&mut self.first_bias, &mut self.second, &mut self.second_bias] {
            parameter.descend(step);
        }
        self.output.descend(Step { learning_rate: learning_rate * OUTPUT_SCALE, ..step });
    }
}
