//! A matrix of real weights, and the integers that stand for it in a network.

use kado_engine::network::file::Tensors;
use kado_engine::network::layout::Tensor;
use ndarray::{Array2, Zip};

use super::optimiser::{Adam, Step};

/// Gives the real weights of a tensor, row by row.
pub type Source<'a> = dyn FnMut(Tensor) -> Vec<f32> + 'a;

#[derive(Clone, Debug)]
pub struct Parameter {
    /// One above the other. They have the same columns, scale and limit.
    tensors: Vec<Tensor>,
    weights: Array2<f32>,
    /// The weights as the engine will have them. Losses are computed from these, so that the fit
    /// makes up for the rounding.
    pub rounded: Array2<f32>,
    pub gradient: Array2<f32>,
    pub adam: Adam,
}

/// `weight` to the nearest multiple of `1 / one`. Adding 1.5 × 2²³ rounds without a call to libm.
fn round(weight: f32, one: f32) -> f32 {
    const MAGIC: f32 = 12_582_912.0;
    (weight * one + MAGIC - MAGIC) * one.recip()
}

impl Parameter {
    pub fn new(tensors: &[Tensor], source: &mut Source) -> Self {
        let size = (tensors.iter().map(|tensor| tensor.rows).sum(), tensors[0].columns);
        let weights = tensors.iter().copied().flat_map(source).collect();
        let weights = Array2::from_shape_vec(size, weights).expect("a source fills each tensor");
        Self {
            tensors: tensors.to_vec(),
            rounded: weights.mapv(|weight| round(weight, tensors[0].one as f32)),
            weights,
            gradient: Array2::zeros(size),
            adam: Adam::new(size),
        }
    }

    /// Writes the weights into `network`.
    pub fn store(&self, network: &mut Tensors) {
        let one = self.tensors[0].one as f32;
        let mut integers = self.rounded.iter().map(|weight| (weight * one) as i16);
        for &tensor in &self.tensors {
            network.set(tensor, 0, integers.by_ref().take(tensor.rows * tensor.columns));
        }
    }

    /// Follows the gradient by Adam, and clears it.
    pub fn descend(&mut self, step: Step) {
        self.adam.scale(&mut self.gradient, step);
        self.shift(1.0);
    }

    /// Multiplies the weights by `kept`, takes the gradient from them as it stands, and clears it.
    pub fn shift(&mut self, kept: f32) {
        let one = self.tensors[0].one as f32;
        let limit = f32::from(self.tensors[0].limit) / one;
        Zip::from(&mut self.weights).and(&mut self.rounded).and(&mut self.gradient).for_each(
            |weight, rounded, gradient| {
                *weight = (kept * *weight - std::mem::take(gradient)).clamp(-limit, limit);
                *rounded = round(*weight, one);
            },
        );
    }
}
