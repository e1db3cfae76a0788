//! The kernel for 64-bit Arm, where every CPU has NEON and its intrinsics are safe to call.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the intrinsics have a prefix of their own")]
use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::Kernel;
use super::halves::{Half, Halves};
use crate::CellSet;

impl Half for uint64x2_t {
    #[inline(always)]
    fn from_words(words: [u64; 2]) -> Self {
        // SAFETY: both types are 16 bytes that may hold any bits.
        unsafe { transmute(words) }
    }

    #[inline(always)]
    fn words(self) -> [u64; 2] {
        // SAFETY: both types are 16 bytes that may hold any bits.
        unsafe { transmute(self) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vandq_u64(self, other) }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vorrq_u64(self, other) }
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vbicq_u64(self, other) }
    }

    #[inline(always)]
    fn shift_columns(self, dx: i8) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            match dx {
                0 => self,
                1 => vshlq_n_u64::<1>(self),
                2.. => vshlq_n_u64::<2>(self),
                -1 => vshrq_n_u64::<1>(self),
                _ => vshrq_n_u64::<2>(self),
            }
        }
    }

    #[inline(always)]
    fn rows_from(self, below: Self, first: u8) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            let (above, below) = (vreinterpretq_u16_u64(self), vreinterpretq_u16_u64(below));
            vreinterpretq_u64_u16(match first {
                1 => vextq_u16::<1>(above, below),
                2 => vextq_u16::<2>(above, below),
                6 => vextq_u16::<6>(above, below),
                _ => vextq_u16::<7>(above, below),
            })
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the target has NEON.
        unsafe {
            let lanes = vreinterpretq_u32_u64(self);
            vreinterpretq_u64_u32(vpmaxq_u32(lanes, lanes)).words()[0] == 0
        }
    }
}

/// The kernel for 64-bit Arm.
///
/// Only [`Kernel::add_dots`] differs between its CPUs, so a flag chooses there, and the compiler
/// moves the test out of the loops. A second kernel would be a second copy of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon {
    /// Apple's M1, Graviton 2, the Raspberry Pi 5 and their successors have these instructions.
    has_dot_products: bool,
}

impl Neon {
    pub(super) fn detect() -> Self {
        Self { has_dot_products: is_aarch64_feature_detected!("dotprod") }
    }

    /// Adds the four products in each lane of `inputs` and `weights` to that lane of `sums`.
    #[inline(always)]
    fn add_lane_dots(
        self,
        mut sums: int32x4_t,
        inputs: int8x16_t,
        weights: int8x16_t,
    ) -> int32x4_t {
        if self.has_dot_products {
            // SAFETY: the flag proves the instruction, which touches only its registers. It is not
            // `pure`, so it cannot be moved above the test.
            unsafe {
                // Stable Rust has no intrinsic for it.
                asm!(
                    ".arch_extension dotprod",
                    "sdot {sums:v}.4s, {inputs:v}.16b, {weights:v}.16b",
                    sums = inout(vreg) sums,
                    inputs = in(vreg) inputs,
                    weights = in(vreg) weights,
                    options(nomem, nostack, preserves_flags),
                );
            }
            return sums;
        }
        // SAFETY: the target has NEON.
        unsafe {
            // With inputs of at most 127, the sum of a pair fits 16 bits.
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
        }
    }
}

/// The bits set in each byte of a plane's top half, plus those in the same byte of the bottom.
#[inline(always)]
fn byte_counts(Halves { top, bottom }: Halves<uint64x2_t>) -> uint8x16_t {
    // SAFETY: the target has NEON.
    unsafe { vaddq_u8(vcntq_u8(vreinterpretq_u8_u64(top)), vcntq_u8(vreinterpretq_u8_u64(bottom))) }
}

impl Kernel for Neon {
    type Plane = Halves<uint64x2_t>;

    #[inline(never)]
    fn outlined<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn load(self, cells: CellSet) -> Self::Plane {
        Halves::load(cells)
    }

    #[inline(always)]
    fn add_dots(self, sums: &mut [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) {
        // SAFETY: the target has NEON, and each cast is between 64 bytes that may hold any bits.
        unsafe {
            let mut inputs = vreinterpretq_s8_u32(vdupq_n_u32(u32::from_le_bytes(inputs)));
            // If the compiler sees that the lanes are equal, it uses two instructions for `smull2`.
            asm!("/* {:v} */", inout(vreg) inputs, options(pure, nomem, nostack, preserves_flags));
            let weights = transmute::<[[i8; 4]; 16], [int8x16_t; 4]>(*weights);
            let mut quarters = transmute::<[i32; 16], [int32x4_t; 4]>(*sums);
            for quarter in 0..4 {
                quarters[quarter] = self.add_lane_dots(quarters[quarter], inputs, weights[quarter]);
            }
            *sums = transmute::<[int32x4_t; 4], [i32; 16]>(quarters);
        }
    }

    #[inline(always)]
    fn counts(self, [a, b, c, d]: [Self::Plane; 4]) -> [u8; 4] {
        // SAFETY: the target has NEON.
        unsafe {
            // Each pairwise sum halves a plane's bytes. Its total is at most 196, so nothing carries.
            let fours = vpaddq_u8(
                vpaddq_u8(byte_counts(a), byte_counts(b)),
                vpaddq_u8(byte_counts(c), byte_counts(d)),
            );
            let twos = vpaddq_u8(fours, fours);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(twos, twos))).to_le_bytes()
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, value: &T) {
        // SAFETY: a prefetch changes nothing that a program can see.
        unsafe {
            asm!(
                "prfm pldl1keep, [{address}]",
                address = in(reg) std::ptr::from_ref(value),
                options(readonly, nostack, preserves_flags),
            );
        }
    }
}
