//! The named tensors of a network: their sizes, and how real weights become integers.
//!
//! A name keeps its meaning for good. A later version may add names, or rows and columns at the
//! end of a tensor; what an older file lacks is zero, which changes no result.

use super::logit::Logit;
use crate::features::cell_features::{CELL_TABLES, PIECE_TABLES};
use crate::features::{inputs, move_features};

/// The width of the evaluation's first layer.
pub const FIRST: usize = 128;
/// The width of its second layer.
pub const SECOND: usize = 32;
/// The width of the layer that takes a second look at a move.
pub const SECOND_LOOK: usize = 32;
/// The integer for an input or an activation of 1. They run from 0 to 127.
pub const ACTIVATION_ONE: i32 = 64;
/// The integer for a weight of 1 in a layer.
pub const WEIGHT_ONE: i32 = 128;
/// The integer for an output weight of one square, or of one nat.
pub const OUTPUT_ONE: i32 = 256;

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

    /// A unit's bias is the sum of its column, since one weight spans only ±4.
    const fn bias(name: &'static str, columns: usize) -> Self {
        Self { name, rows: 4, columns, one: WEIGHT_ONE * ACTIVATION_ONE, limit: i16::MAX }
    }

    const fn output(name: &'static str, rows: usize) -> Self {
        Self { name, rows, columns: 1, one: OUTPUT_ONE, limit: i16::MAX }
    }

    pub(crate) const fn policy(name: &'static str, rows: usize, columns: usize) -> Self {
        Self { name, rows, columns, one: Logit::NAT.0, limit: 1023 }
    }
}

/// The first layer's weights, by group of inputs, in the order of the inputs.
pub const INPUT_GROUPS: [Tensor; 9] = [
    Tensor::weights("value.input.pieces", 4 * inputs::PIECES, FIRST),
    Tensor::weights("value.input.phase", 4 * inputs::PHASE, FIRST),
    Tensor::weights("value.input.zones", 4 * inputs::AREAS, FIRST),
    Tensor::weights("value.input.private", 4 * inputs::PRIVATE, FIRST),
    Tensor::weights("value.input.rings", 4 * inputs::RINGS, FIRST),
    Tensor::weights("value.input.textures", 4 * inputs::TEXTURES, FIRST),
    Tensor::weights("value.input.frontiers", 4 * inputs::FRONTIERS, FIRST),
    Tensor::weights("value.input.spaces", 4 * inputs::SPACES, FIRST),
    Tensor::weights("value.input.packings", 4 * inputs::PACKINGS, FIRST),
];
/// The first layer's biases.
pub const FIRST_BIAS: Tensor = Tensor::bias("value.first.bias", FIRST);
/// 1 if the units of both layers are squared.
pub const SQUARED: Tensor = Tensor { name: "value.squared", rows: 1, columns: 1, one: 1, limit: 1 };
/// The second layer's weights.
pub const SECOND_WEIGHTS: Tensor = Tensor::weights("value.second", FIRST, SECOND);
/// The second layer's biases.
pub const SECOND_BIAS: Tensor = Tensor::bias("value.second.bias", SECOND);
/// The squares that each unit of the second layer adds to the present margin.
pub const OUTPUT: Tensor = Tensor::output("value.output", SECOND);

/// The weights of the second look at a leading move. Its units are squared.
pub const LOOK_WEIGHTS: Tensor =
    Tensor::weights("policy.look", 4 * move_features::QUADS, SECOND_LOOK);
/// Their biases.
pub const LOOK_BIAS: Tensor = Tensor::bias("policy.look.bias", SECOND_LOOK);
/// The nats that each of them adds to the move's logit.
pub const LOOK_OUTPUT: Tensor =
    Tensor { limit: 4 * OUTPUT_ONE as i16, ..Tensor::output("policy.look.output", SECOND_LOOK) };

/// Every tensor.
pub fn all() -> impl Iterator<Item = Tensor> {
    let layers = [FIRST_BIAS, SQUARED, SECOND_WEIGHTS, SECOND_BIAS, OUTPUT];
    let look = [LOOK_WEIGHTS, LOOK_BIAS, LOOK_OUTPUT];
    INPUT_GROUPS.into_iter().chain(layers).chain(CELL_TABLES).chain(PIECE_TABLES).chain(look)
}
