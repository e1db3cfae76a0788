//! The kernel for any CPU.

use super::{Kernel, Plane};
use crate::CellSet;

/// The kernel that needs nothing but 64-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Plane for CellSet {
    #[inline(always)]
    fn shift(self, dx: i8, dy: i8) -> Self {
        let [a, b, c, d] = self.0;
        let rows = 16 * u32::from(dy.unsigned_abs());
        let carry = 64 - rows;
        let [a, b, c, d] = match dy {
            0 => [a, b, c, d],
            1.. => {
                [a << rows, b << rows | a >> carry, c << rows | b >> carry, d << rows | c >> carry]
            }
            _ => {
                [a >> rows | b << carry, b >> rows | c << carry, c >> rows | d << carry, d >> rows]
            }
        };
        let columns = dx.unsigned_abs();
        Self(match dx {
            0.. => [a << columns, b << columns, c << columns, d << columns],
            _ => [a >> columns, b >> columns, c >> columns, d >> columns],
        })
    }

    #[inline(always)]
    fn store(self) -> CellSet {
        self
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        Self::is_empty(self)
    }
}

impl Kernel for Portable {
    type Plane = CellSet;

    #[inline(never)]
    fn outlined<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(self, cells: CellSet) -> CellSet {
        cells
    }

    #[inline(always)]
    fn counts(self, [a, b, c, d]: [CellSet; 4]) -> [u8; 4] {
        [a.len() as u8, b.len() as u8, c.len() as u8, d.len() as u8]
    }

    #[inline(always)]
    fn add_dots(self, sums: &mut [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            // Taking the bytes out of one word by shifts lets the compiler work on several sums at once.
            let word = i32::from_le_bytes(weights.map(i8::cast_unsigned));
            let product = |i: usize| (word << (24 - 8 * i) >> 24) * i32::from(inputs[i]);
            *sum += product(0) + product(1) + product(2) + product(3);
        }
    }
}
