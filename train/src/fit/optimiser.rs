//! From gradients to steps: Adam, and the axes along which it works best.
//!
//! A layer's inputs are counts that mostly rise and fall together, and what they have to tell lies
//! in their differences. Adam along the gradient's principal axes, which is known as SOAP (Vyas and
//! others, 2024), learns those in a small part of the steps that it needs weight by weight.

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};
use rayon::prelude::*;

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
const SCALE_MEMORY: f32 = 0.99;

/// The running means of a gradient and of its square.
#[derive(Clone, Debug)]
pub struct Adam {
    mean: Array2<f32>,
    square: Array2<f32>,
}

impl Adam {
    pub fn new(size: (usize, usize)) -> Self {
        Self { mean: Array2::zeros(size), square: Array2::zeros(size) }
    }

    /// Turns `gradient` into the step to take against it.
    pub fn scale(&mut self, gradient: &mut Array2<f32>, step: Step) {
        let rate = step.learning_rate / (1.0 - MOMENTUM.powi(step.number as i32));
        let unbias = 1.0 / (1.0 - SCALE_MEMORY.powi(step.number as i32));
        Zip::from(gradient).and(&mut self.mean).and(&mut self.square).for_each(
            |gradient, mean, square| {
                // The tiny constant keeps idle weights' averages clear of slow subnormal numbers.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * *gradient + 1e-20;
                *square =
                    SCALE_MEMORY * *square + (1.0 - SCALE_MEMORY) * *gradient * *gradient + 1e-20;
                *gradient = rate * *mean / ((*square * unbias).sqrt() + step.epsilon);
            },
        );
    }
}

/// The principal axes of a matrix's gradient, for its rows and for its columns.
#[derive(Clone, Debug)]
pub struct Frame {
    rows: Axes,
    columns: Axes,
}

impl Frame {
    pub fn new((rows, columns): (usize, usize)) -> Self {
        Self { rows: Axes::new(rows), columns: Axes::new(columns) }
    }

    /// [`Adam::scale`] along the axes, which it keeps up to date.
    pub fn scale(&mut self, adam: &mut Adam, gradient: &mut Array2<f32>, step: Step) {
        if let Some(turn) = self.rows.observe(&gradient.view(), step.number) {
            adam.mean = product(turn.view(), adam.mean.view());
        }
        if let Some(turn) = self.columns.observe(&gradient.t(), step.number) {
            adam.mean = product(adam.mean.view(), turn.t());
        }
        let (rows, columns) = (&self.rows.vectors, &self.columns.vectors);
        let mut turned = product(product(rows.t(), gradient.view()).view(), columns.view());
        adam.scale(&mut turned, step);
        *gradient = product(product(rows.view(), turned.view()).view(), columns.t());
    }
}

/// `left` times `right`, in bands of rows that threads take up one by one.
#[allow(clippy::needless_pass_by_value, reason = "a view is a reference")]
fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Array2<f32> {
    const BAND: usize = 48;
    let mut product = Array2::zeros((left.nrows(), right.ncols()));
    let bands =
        product.axis_chunks_iter_mut(Axis(0), BAND).zip(left.axis_chunks_iter(Axis(0), BAND));
    bands.collect::<Vec<_>>().into_par_iter().for_each(|(mut band, left)| {
        general_mat_mul(1.0, &left, &right, 0.0, &mut band);
    });
    product
}

#[derive(Clone, Debug)]
struct Axes {
    /// The running sum of the gradient times its transpose.
    moments: Array2<f32>,
    /// Its eigenvectors as columns, by falling eigenvalue.
    vectors: Array2<f32>,
    /// The step at which they are next worked out.
    due: usize,
}

impl Axes {
    /// Once the sum has begun, it takes in one gradient of this many.
    const STRIDE: usize = 8;
    const MEMORY: f32 = 0.97;

    fn new(size: usize) -> Self {
        Self { moments: Array2::zeros((size, size)), vectors: Array2::eye(size), due: 1 }
    }

    /// Takes in a gradient. If the axes change, returns the matrix that takes the old coordinates to the new.
    fn observe(&mut self, gradient: &ArrayView2<f32>, number: usize) -> Option<Array2<f32>> {
        if number < 2 * Self::STRIDE || number.is_multiple_of(Self::STRIDE) {
            self.moments *= Self::MEMORY;
            self.moments += &product(gradient.view(), gradient.t());
        }
        if number < self.due {
            return None;
        }
        // The work grows with the cube of the size, so large matrices wait longer.
        let size = self.moments.nrows();
        self.due = number + (7 * number).min(20 + size * size / 400);
        let vectors = principal_axes(&self.moments)?;
        let turn = product(vectors.t(), self.vectors.view());
        self.vectors = vectors;
        Some(turn)
    }
}

/// The eigenvectors of `moments`, unless it is zero or they do not converge.
fn principal_axes(moments: &Array2<f32>) -> Option<Array2<f32>> {
    let size = moments.nrows();
    let floor = 1e-9 * f64::from(moments.diag().sum());
    let entry = |i, j| f64::from(moments[(i, j)]) + if i == j { floor } else { 0.0 };
    let matrix = (floor > 0.0).then(|| DMatrix::from_fn(size, size, entry))?;
    let eigen = matrix.try_symmetric_eigen(1e-9, 30 * size)?;
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    Some(Array2::from_shape_fn((size, size), |(i, j)| eigen.eigenvectors[(i, order[j])] as f32))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_frame_finds_a_narrow_valley_that_adam_alone_misses() {
        // Two inputs that are nearly alike, and a target that is their difference.
        let (inputs, best) = (array![[1.0, 1.02], [1.02, 1.0]], array![[1.0], [-1.0]]);
        let miss = |framed: bool| {
            let (mut adam, mut frame) = (Adam::new((2, 1)), Frame::new((2, 1)));
            let mut weights: Array2<f32> = array![[0.5], [0.5]];
            for number in 1..=400 {
                let mut gradient = inputs.t().dot(&inputs.dot(&(&weights - &best)));
                let learning_rate = 0.05 * (1.0 - number as f32 / 400.0);
                let step = Step { number, learning_rate, epsilon: 1e-8 };
                if framed {
                    frame.scale(&mut adam, &mut gradient, step);
                } else {
                    adam.scale(&mut gradient, step);
                }
                weights -= &gradient;
            }
            (weights - &best).abs().sum()
        };
        assert!(miss(true) < 0.1 && miss(false) > 1.0, "{} {}", miss(true), miss(false));
    }
}
