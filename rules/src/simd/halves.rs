//! Planes for CPUs whose vectors have 128 bits.

use std::ops::{BitAnd, BitOr, Sub};

use super::Plane;
use crate::CellSet;

/// Eight rows of a plane, in one register.
pub trait Half: Copy {
    fn from_words(words: [u64; 2]) -> Self;
    fn words(self) -> [u64; 2];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    /// Shifts each word by `dx` bits, at most 2 either way.
    fn shift_columns(self, dx: i8) -> Self;
    /// Eight of the sixteen rows of `self` and then `below`, from row 1, 2, 6 or 7 on.
    fn rows_from(self, below: Self, first: u8) -> Self;
    fn is_zero(self) -> bool;
}

/// A plane in two registers.
#[derive(Clone, Copy, Debug)]
pub struct Halves<H> {
    pub(super) top: H,
    pub(super) bottom: H,
}

impl<H: Half> Halves<H> {
    #[inline(always)]
    pub(super) fn load(CellSet([a, b, c, d]): CellSet) -> Self {
        Self { top: H::from_words([a, b]), bottom: H::from_words([c, d]) }
    }
}

macro_rules! half_by_half {
    ($trait:ident, $method:ident, $operation:ident) => {
        impl<H: Half> $trait for Halves<H> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self {
                    top: self.top.$operation(other.top),
                    bottom: self.bottom.$operation(other.bottom),
                }
            }
        }
    };
}

half_by_half!(BitAnd, bitand, and);
half_by_half!(BitOr, bitor, or);
half_by_half!(Sub, sub, and_not);

impl<H: Half> Plane for Halves<H> {
    #[inline(always)]
    fn shift(self, dx: i8, dy: i8) -> Self {
        let (Self { top, bottom }, zero) = (self, H::from_words([0; 2]));
        let rows = dy.unsigned_abs();
        let (top, bottom) = match dy {
            0 => (top, bottom),
            1.. => (zero.rows_from(top, 8 - rows), top.rows_from(bottom, 8 - rows)),
            _ => (top.rows_from(bottom, rows), bottom.rows_from(zero, rows)),
        };
        Self { top: top.shift_columns(dx), bottom: bottom.shift_columns(dx) }
    }

    #[inline(always)]
    fn store(self) -> CellSet {
        let ([a, b], [c, d]) = (self.top.words(), self.bottom.words());
        CellSet([a, b, c, d])
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.top.or(self.bottom).is_zero()
    }
}
