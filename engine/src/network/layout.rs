//! The named tensors of a network: their sizes, and how real weights become integers.
//!
//! A name keeps its meaning for good. A later version may add names, or rows and columns at the
//! end of a tensor; what an older file lacks is zero, which changes no result.

use super::cell_features::{CELL_TABLES, PIECE_TABLES};
use super::inputs;

/// The width of the evaluation's first layer.
pub const FIRST: usize = 128;
/// The width of its second layer.
pub const SECOND: usize = 32;
/// The integer for an input or an activation of 1. They run from 0 to 127.
pub const ACTIVATION_ONE: i32 = 64;
/// The integer for a weight of 1 in the first two layers.
pub const WEIGHT_ONE: i32 = 128;
/// The integer for an output weight of one square.
pub const OUTPUT_ONE: i32 = 256;
/// The integer for a policy weight that makes a move e times as likely.
pub const LOGIT_ONE: i32 = 64;

/// A matrix of weights with a row for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensor {
    /// Its name in a file.
    pub name: &'static str,
    /// How many inputs it has.
    pub rows: usize,
    /// How many outputs it has.
    pub columns: usize,
    /// The integer for a weight of 1.
    pub one: i32,
    /// The largest magnitude of an integer, which rules out overflow in inference.
    pub limit: i16,
}

impl Tensor {
    const fn weights(name: &'static str, rows: usize, columns: usize) -> Self {
        Self { name, rows, columns, one: WEIGHT_ONE, limit: 127 }
    }

    const fn bias(name: &'static str, columns: usize) -> Self {
        Self { name, rows: 1, columns, one: WEIGHT_ONE * ACTIVATION_ONE, limit: i16::MAX }
    }

    pub(super) const fn policy(name: &'static str, rows: usize, columns: usize) -> Self {
        Self { name, rows, columns, one: LOGIT_ONE, limit: 1023 }
    }
}

/// The first layer's weights, by group of inputs, in the order of the inputs.
pub const INPUT_GROUPS: [Tensor; 6] = [
    Tensor::weights("value.input.pieces", 4 * inputs::PIECES, FIRST),
    Tensor::weights("value.input.zones", 4 * inputs::ZONES, FIRST),
    Tensor::weights("value.input.private", 4 * inputs::PRIVATE, FIRST),
    Tensor::weights("value.input.rings", 4 * inputs::RINGS, FIRST),
    Tensor::weights("value.input.textures", 4 * inputs::TEXTURES, FIRST),
    Tensor::weights("value.input.frontiers", 4 * inputs::FRONTIERS, FIRST),
];
/// The first layer's biases.
pub const FIRST_BIAS: Tensor = Tensor::bias("value.first.bias", FIRST);
/// The second layer's weights.
pub const SECOND_WEIGHTS: Tensor = Tensor::weights("value.second", FIRST, SECOND);
/// The second layer's biases.
pub const SECOND_BIAS: Tensor = Tensor::bias("value.second.bias", SECOND);
/// The squares that each unit of the second layer adds to the present margin.
pub const OUTPUT: Tensor =
    Tensor { name: "value.output", rows: SECOND, columns: 1, one: OUTPUT_ONE, limit: i16::MAX };

/// Every tensor.
pub fn all() -> impl Iterator<Item = Tensor> {
    let layers = [FIRST_BIAS, SECOND_WEIGHTS, SECOND_BIAS, OUTPUT];
    INPUT_GROUPS.into_iter().chain(layers).chain(CELL_TABLES).chain(PIECE_TABLES)
}
