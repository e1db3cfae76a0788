//! The evaluation in real numbers, with its gradient.

use kado_engine::features::inputs::{Inputs, QUADS};
use kado_engine::features::survey::Survey;
use kado_engine::network::file::Tensors;
use kado_engine::network::layout::{self, INPUT_GROUPS};
use kado_rules::simd::{Kernel, Simd};
use kado_rules::with_kernel;
use ndarray::Array2;

use super::Learner;
use super::layer::{Layer, real};
use super::optimiser::Step;
use super::parameter::{Parameter, Source};
use crate::samples::{Sample, utility, utility_slope};

const INPUTS: usize = 4 * QUADS;
/// Output weights are in squares, and so this much larger than the others.
pub const OUTPUT_SCALE: f32 = 8.0;

#[derive(Clone, Debug)]
pub struct ValueModel {
    first: Layer,
    second: Layer,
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
    pub fn new(squared: bool, source: &mut Source) -> Self {
        Self {
            first: Layer::new(&INPUT_GROUPS, layout::FIRST_BIAS, squared, source),
            second: Layer::new(&[layout::SECOND_WEIGHTS], layout::SECOND_BIAS, squared, source),
            output: Parameter::new(&[layout::OUTPUT], source),
        }
    }

    pub fn store(&self, network: &mut Tensors) {
        network.set(layout::SQUARED, 0, [self.first.squared.into()]);
        let layers = self.first.parameters().into_iter().chain(self.second.parameters());
        for parameter in layers.chain([&self.output]) {
            parameter.store(network);
        }
    }

    fn forward(&self, batch: &[Sample]) -> Pass {
        let inputs = with_kernel!(Simd::selected(), |kernel| inputs_of(kernel, batch));
        let first = self.first.forward(&inputs);
        let second = self.second.forward(&first);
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
                        .map(|&input| real(input)),
                );
            }
        },
    );
    Array2::from_shape_vec((batch.len(), INPUTS), values).expect("a row of inputs for each sample")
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
    const BATCH: usize = 2048;
    const LEARNING_RATE: f32 = 0.008;

    fn loss(&mut self, batch: &[Sample]) -> f32 {
        squared_error(batch, &self.forward(batch).scores)
    }

    fn learn(&mut self, batch: &[Sample], number: usize, learning_rate: f32) {
        let Pass { inputs, first, second, scores } = self.forward(batch);
        let slopes = Array2::from_shape_fn((batch.len(), 1), |(i, _)| {
            (utility(scores[i]) - batch[i].target) * utility_slope(scores[i])
        });
        self.output.gradient = second.t().dot(&slopes);
        let second_slopes = self.second.sum_slopes(&second, slopes.dot(&self.output.rounded.t()));
        let first_slopes = self.first.sum_slopes(&first, self.second.input_slopes(&second_slopes));

        let step = Step { number, learning_rate, epsilon: 1e-6 };
        self.first.learn(&inputs, &first_slopes, step);
        self.second.learn(&first, &second_slopes, step);
        self.output.descend(Step { learning_rate: learning_rate * OUTPUT_SCALE, ..step });
    }
}
