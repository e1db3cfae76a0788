//! A layer of units in real numbers, with its gradient. Matrices have a row for each sample.

use kado_engine::network::layout::{ACTIVATION_ONE, Tensor};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, Axis, Zip};

use super::optimiser::{Frame, Step};
use super::parameter::{Parameter, Source};

/// The largest sum that a unit tells from the next.
const CEILING: f32 = 127.0 / ACTIVATION_ONE as f32;
/// The share of a weight that a step takes away, at a learning rate of 1.
const WEIGHT_DECAY: f32 = 0.1;

/// The real number for an input of the engine's.
pub fn real(input: u8) -> f32 {
    f32::from(input) / ACTIVATION_ONE as f32
}

#[derive(Clone, Debug)]
pub struct Layer {
    weights: Parameter,
    frame: Frame,
    bias: Parameter,
    /// The mean inputs of the first batch. A step of the weights leaves the sums for these inputs as
    /// they are, so that a unit's level is up to its bias alone.
    centre: Option<Array1<f32>>,
    pub squared: bool,
}

impl Layer {
    pub fn new(weights: &[Tensor], bias: Tensor, squared: bool, source: &mut Source) -> Self {
        let weights = Parameter::new(weights, source);
        let frame = Frame::new(weights.rounded.dim());
        Self { weights, frame, bias: Parameter::new(&[bias], source), centre: None, squared }
    }

    pub const fn parameters(&self) -> [&Parameter; 2] {
        [&self.weights, &self.bias]
    }

    /// The units' activations.
    pub fn forward(&self, inputs: &Array2<f32>) -> Array2<f32> {
        (inputs.dot(&self.weights.rounded) + self.bias.rounded.sum_axis(Axis(0))).mapv_into(|sum| {
            let sum = sum.clamp(0.0, CEILING);
            if self.squared { sum * sum / 2.0 } else { sum }
        })
    }

    /// Turns the loss's slopes in the `activations` into its slopes in the units' sums.
    pub fn sum_slopes(&self, activations: &Array2<f32>, mut slopes: Array2<f32>) -> Array2<f32> {
        let most = if self.squared { CEILING * CEILING / 2.0 } else { CEILING };
        Zip::from(&mut slopes).and(activations).for_each(|slope, &activation| {
            let steepness = if self.squared { (2.0 * activation).sqrt() } else { 1.0 };
            *slope *= if activation > 0.0 && activation < most { steepness } else { 0.0 };
        });
        slopes
    }

    /// The loss's slopes in the inputs, given those in the units' sums.
    pub fn input_slopes(&self, slopes: &Array2<f32>) -> Array2<f32> {
        slopes.dot(&self.weights.rounded.t())
    }

    /// Takes a step against the `slopes` in the sums that `inputs` gave.
    pub fn learn(&mut self, inputs: &Array2<f32>, slopes: &Array2<f32>, step: Step) {
        let Self { weights, frame, bias, centre, .. } = self;
        let Some(mean) = centre.take().or_else(|| inputs.mean_axis(Axis(0))) else { return };
        let centre = centre.insert(mean).view().insert_axis(Axis(0));
        let total = slopes.sum_axis(Axis(0)).insert_axis(Axis(0));

        let level = centre.dot(&weights.rounded);
        general_mat_mul(1.0, &inputs.t(), slopes, 0.0, &mut weights.gradient);
        general_mat_mul(-1.0, &centre.t(), &total, 1.0, &mut weights.gradient);
        frame.scale(&mut weights.adam, &mut weights.gradient, step);
        weights.shift(1.0 - WEIGHT_DECAY * step.learning_rate);

        bias.gradient.assign(&total);
        bias.adam.scale(&mut bias.gradient, step);
        bias.gradient += &(centre.dot(&weights.rounded) - level);
        bias.gradient /= bias.rounded.nrows() as f32;
        bias.shift(1.0);
    }
}
