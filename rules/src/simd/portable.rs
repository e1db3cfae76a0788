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
        [count(a), count(b), count(c), count(d)]
    }

    /// Weights and inputs are read as the same 16-bit lanes, and the products as 32-bit lanes. The
    /// compiler turns these two plain loops into whatever vectors the target has.
    #[inline(always)]
    fn add_dots(self, sums: &mut [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) {
        let inputs = [inputs; 16];
        let (inputs, _) = inputs.as_flattened().as_chunks();
        let (weights, _) = weights.as_flattened().as_chunks();
        let mut pairs = [[0; 2]; 32];
        for (i, pair) in pairs.iter_mut().enumerate() {
            let inputs = i16::from_le_bytes(inputs[i]);
            let weights = i16::from_le_bytes(weights[i].map(i8::cast_unsigned));
            // With inputs of at most 127, the sum of a pair fits 16 bits.
            let dot = (weights << 8 >> 8) * (inputs & 0xff) + (weights >> 8) * (inputs >> 8);
            *pair = dot.to_le_bytes();
        }
        for (sum, &pairs) in sums.iter_mut().zip(pairs.as_flattened().as_chunks().0) {
            let pairs = i32::from_le_bytes(pairs);
            *sum += (pairs << 16 >> 16) + (pairs >> 16);
        }
    }
}

/// The usual bit count for a CPU without the instruction, with its last steps shared by all words.
#[inline(always)]
fn count(CellSet([a, b, c, d]): CellSet) -> u8 {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let fold = |word: u64, bits: u32, mask: u64| {
        (word & (mask * EACH_BYTE)) + (word >> bits & (mask * EACH_BYTE))
    };
    let nibbles = |word: u64| fold(word - (word >> 1 & (0x55 * EACH_BYTE)), 2, 0x33);
    let bytes = fold(nibbles(a) + nibbles(c), 4, 0x0f) + fold(nibbles(b) + nibbles(d), 4, 0x0f);
    // The total is at most 196, so nothing carries.
    (bytes.wrapping_mul(EACH_BYTE) >> 56) as u8
}
