//! The kernel for WebAssembly.
//!
//! A module cannot ask what its host has: it loads with all its instructions or not at all. So
//! this kernel is chosen when the module is compiled, by the target feature `simd128`.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the intrinsics have prefixes of their own")]
use std::arch::wasm32::*;
use std::mem::transmute;

use super::Kernel;
use super::halves::{Half, Halves};
use crate::CellSet;

impl Half for v128 {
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
        v128_and(self, other)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        v128_or(self, other)
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        v128_andnot(self, other)
    }

    #[inline(always)]
    fn shift_columns(self, dx: i8) -> Self {
        let columns = dx.unsigned_abs().into();
        if dx < 0 { u64x2_shr(self, columns) } else { u64x2_shl(self, columns) }
    }

    #[inline(always)]
    fn rows_from(self, below: Self, first: u8) -> Self {
        match first {
            1 => u16x8_shuffle::<1, 2, 3, 4, 5, 6, 7, 8>(self, below),
            2 => u16x8_shuffle::<2, 3, 4, 5, 6, 7, 8, 9>(self, below),
            6 => u16x8_shuffle::<6, 7, 8, 9, 10, 11, 12, 13>(self, below),
            _ => u16x8_shuffle::<7, 8, 9, 10, 11, 12, 13, 14>(self, below),
        }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        !v128_any_true(self)
    }
}

/// The kernel for WebAssembly with 128-bit vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd128;

/// The bits set in each byte of a plane's top half, plus those in the same byte of the bottom.
#[inline(always)]
fn byte_counts(Halves { top, bottom }: Halves<v128>) -> v128 {
    u8x16_add(u8x16_popcnt(top), u8x16_popcnt(bottom))
}

/// The sums of the low and high words of `a`, and then of `b`, byte by byte.
#[inline(always)]
fn fold_words(a: v128, b: v128) -> v128 {
    u8x16_add(u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b))
}

impl Kernel for Simd128 {
    type Plane = Halves<v128>;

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
        // SAFETY: both casts are between 64 bytes that may hold any bits.
        let (mut quarters, weights) = unsafe {
            (
                transmute::<[i32; 16], [v128; 4]>(*sums),
                transmute::<[[i8; 4]; 16], [v128; 4]>(*weights),
            )
        };
        // Dot products take 16-bit lanes, so the even and the odd bytes go separately.
        let inputs = u32x4_splat(u32::from_le_bytes(inputs));
        let (even, odd) = (v128_and(inputs, u16x8_splat(0xff)), u16x8_shr(inputs, 8));
        for quarter in 0..4 {
            let weights = weights[quarter];
            let dots = i32x4_add(
                i32x4_dot_i16x8(even, i16x8_shr(i16x8_shl(weights, 8), 8)),
                i32x4_dot_i16x8(odd, i16x8_shr(weights, 8)),
            );
            quarters[quarter] = i32x4_add(quarters[quarter], dots);
        }
        // SAFETY: as above.
        *sums = unsafe { transmute::<[v128; 4], [i32; 16]>(quarters) };
    }

    #[inline(always)]
    fn counts(self, [a, b, c, d]: [Self::Plane; 4]) -> [u8; 4] {
        // Each step halves a plane's bytes. Its total is at most 196, so nothing carries.
        let ab = fold_words(byte_counts(a), byte_counts(b));
        let cd = fold_words(byte_counts(c), byte_counts(d));
        let fours =
            u8x16_add(u32x4_shuffle::<0, 2, 4, 6>(ab, cd), u32x4_shuffle::<1, 3, 5, 7>(ab, cd));
        let twos = u8x16_add(fours, u32x4_shr(fours, 16));
        let ones = u8x16_add(twos, u32x4_shr(twos, 8));
        let gathered = u8x16_shuffle::<0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>(ones, ones);
        u32x4_extract_lane::<0>(gathered).to_le_bytes()
    }
}
