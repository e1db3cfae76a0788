//! One tensor of real weights, fitted by Adam.

use kado_engine::network::layout::Tensor;
use ndarray::{Array2, Zip};

/// One step of the optimiser.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Counted from 1.
    pub number: usize,
    pub learning_rate: f32,
    /// Gradients well below this size move their weights less than in proportion to the rate.
    pub epsilon: f32,
}

const MOMENTUM: f32 = 0.9;
const SCALE_MEMORY: f32 = 0.998;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub tensor: Tensor,
    pub weights: Array2<f32>,
    /// The weights as the engine will have them. Losses are computed from these, so that the fit
    /// makes up for the rounding.
    pub rounded: Array2<f32>,
    pub gradient: Array2<f32>,
    mean: Array2<f32>,
    square: Array2<f32>,
}

/// `weight` to the nearest multiple of `1 / one`. Adding 1.5 × 2²³ rounds without a call to libm.
fn round(weight: f32, one: f32) -> f32 {
    const MAGIC: f32 = 12_582_912.0;
    (weight * one + MAGIC - MAGIC) / one
}

impl Parameter {
    /// Takes the weights row by row from `weight_at`.
    pub fn new(tensor: Tensor, mut weight_at: impl FnMut(usize) -> f32) -> Self {
        let size = (tensor.rows, tensor.columns);
        let weights =
            Array2::from_shape_fn(size, |(row, column)| weight_at(row * tensor.columns + column));
        let rounded = weights.mapv(|weight| round(weight, tensor.one as f32));
        let zeros = Array2::zeros(size);
        Self {
            tensor,
            weights,
            rounded,
            gradient: zeros.clone(),
            mean: zeros.clone(),
            square: zeros,
        }
    }

    /// The weights as the network file holds them.
    pub fn integers(&self) -> impl Iterator<Item = i16> {
        self.rounded.iter().map(|weight| (weight * self.tensor.one as f32) as i16)
    }

    /// Follows the gradient, and clears it.
    pub fn descend(&mut self, step: Step) {
        let one = self.tensor.one as f32;
        let limit = f32::from(self.tensor.limit) / one;
        let rate = step.learning_rate / (1.0 - MOMENTUM.powi(step.number as i32));
        let unbias = 1.0 / (1.0 - SCALE_MEMORY.powi(step.number as i32));
        Zip::from(&mut self.weights)
            .and(&mut self.rounded)
            .and(&mut self.gradient)
            .and(&mut self.mean)
            .and(&mut self.square)
            .for_each(|weight, rounded, gradient, mean, square| {
                // The tiny constant keeps idle weights' averages clear of slow subnormal numbers.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * *gradient + 1e-20;
                *square =
                    SCALE_MEMORY * *square + (1.0 - SCALE_MEMORY) * *gradient * *gradient + 1e-20;
                *weight = (*weight - rate * *mean / ((*square * unbias).sqrt() + step.epsilon))
                    .clamp(-limit, limit);
                *rounded = round(*weight, one);
                *gradient = 0.0;
            });
    }
}
