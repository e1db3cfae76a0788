//! The AVX2 and AVX-512 kernels.
//!
//! A token exists only once its instructions were detected, and a [`Vector`] only comes from a
//! token: holding either is what makes each intrinsic here safe to call.

#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the intrinsics have a prefix of their own")]
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Kernel, Plane};
use crate::CellSet;

/// A plane in one 256-bit register.
#[derive(Clone, Copy, Debug)]
pub struct Vector(__m256i);

impl BitAnd for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Vector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl Sub for Vector {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: a `Vector` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }
}

impl Plane for Vector {
    #[inline(always)]
    fn shift(self, dx: i8, dy: i8) -> Self {
        let v = self.0;
        // SAFETY: a `Vector` proves AVX2.
        unsafe {
            // Byte shifts stay within a 128-bit half, so rows cross by way of a swapped copy.
            let v = match dy {
                0 => v,
                1 => _mm256_alignr_epi8::<14>(v, _mm256_permute2x128_si256::<0x08>(v, v)),
                2.. => _mm256_alignr_epi8::<12>(v, _mm256_permute2x128_si256::<0x08>(v, v)),
                -1 => _mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x81>(v, v), v),
                _ => _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x81>(v, v), v),
            };
            Self(match dx {
                0 => v,
                1 => _mm256_slli_epi64::<1>(v),
                2.. => _mm256_slli_epi64::<2>(v),
                -1 => _mm256_srli_epi64::<1>(v),
                _ => _mm256_srli_epi64::<2>(v),
            })
        }
    }

    #[inline(always)]
    fn store(self) -> CellSet {
        // SAFETY: both types are 32 bytes that may hold any bits.
        unsafe { transmute::<__m256i, CellSet>(self.0) }
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        // SAFETY: a `Vector` proves AVX2.
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }
}

/// Defines a token for a list of CPU features, and its [`Kernel`] apart from what differs: `SUMS`,
/// `word_counts`, which gives the bits set in each 64-bit word of a plane, and `add_dots`.
macro_rules! kernel {
    ($(#[$doc:meta])* $name:ident, [$($feature:tt),+], $sums:literal, $word_counts:item, $add_dots:item) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline(always)]
            #[allow(clippy::unused_self, reason = "the token is the proof")]
            $word_counts
        }

        impl Kernel for $name {
            type Plane = Vector;

            const SUMS: usize = $sums;

            #[inline(always)]
            fn outlined<R>(self, body: impl FnOnce() -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn with_features<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                // SAFETY: the token proves these features.
                unsafe { with_features(body) }
            }

            #[inline(always)]
            fn load(self, cells: CellSet) -> Vector {
                // SAFETY: both types are 32 bytes that may hold any bits.
                Vector(unsafe { transmute::<CellSet, __m256i>(cells) })
            }

            #[inline(always)]
            fn counts(self, [a, b, c, d]: [Vector; 4]) -> [u8; 4] {
                // SAFETY: the token proves AVX2.
                unsafe {
                    // Each plane gets one byte of every word. Its total is at most 196, so nothing carries.
                    let low = _mm256_or_si256(self.word_counts(a), _mm256_slli_epi64::<8>(self.word_counts(b)));
                    let high = _mm256_or_si256(_mm256_slli_epi64::<16>(self.word_counts(c)), _mm256_slli_epi64::<24>(self.word_counts(d)));
                    let words = _mm256_or_si256(low, high);
                    let pairs = _mm_add_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256::<1>(words));
                    _mm_cvtsi128_si32(_mm_add_epi32(pairs, _mm_unpackhi_epi64(pairs, pairs))).to_le_bytes()
                }
            }

            #[inline(always)]
            fn prefetch<T>(self, value: &T) {
                // SAFETY: every x86-64 has SSE, and a prefetch reads nothing.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
            }

            #[inline(always)]
            $add_dots
        }
    };
}

kernel!(
    /// The kernel for Haswell, Zen and later.
    Avx2,
    ["avx2", "bmi1", "bmi2", "fma", "lzcnt", "popcnt"],
    4,
    fn word_counts(self, plane: Vector) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe {
            let (low, high) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
            let bits_in_nibble = _mm256_setr_epi64x(low, high, low, high);
            let nibble = _mm256_set1_epi8(0x0f);
            let low = _mm256_and_si256(plane.0, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(plane.0), nibble);
            let bytes = _mm256_add_epi8(
                _mm256_shuffle_epi8(bits_in_nibble, low),
                _mm256_shuffle_epi8(bits_in_nibble, high),
            );
            _mm256_sad_epu8(bytes, _mm256_setzero_si256())
        }
    },
    fn add_dots(self, sums: &mut [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) {
        // SAFETY: the token proves AVX2, and each cast is between 64 bytes that may hold any bits.
        unsafe {
            let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
            let weights = transmute::<[[i8; 4]; 16], [__m256i; 2]>(*weights);
            let mut halves = transmute::<[i32; 16], [__m256i; 2]>(*sums);
            for half in 0..2 {
                // With inputs of at most 127, the sum of a pair cannot saturate.
                let pairs = _mm256_maddubs_epi16(inputs, weights[half]);
                let dots = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
                halves[half] = _mm256_add_epi32(halves[half], dots);
            }
            *sums = transmute::<[__m256i; 2], [i32; 16]>(halves);
        }
    }
);

kernel!(
    /// The kernel for Ice Lake, Zen 4 and later. A plane still fills 256 bits, but has three-way
    /// logic, a vector bit count and twice the registers; the network runs 512 bits wide.
    Avx512,
    ["avx2", "bmi1", "bmi2", "fma", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512vl", "avx512vnni", "avx512vpopcntdq"],
    16,
    fn word_counts(self, plane: Vector) -> __m256i {
        // SAFETY: the token proves VPOPCNTDQ and VL.
        unsafe { _mm256_popcnt_epi64(plane.0) }
    },
    fn add_dots(self, sums: &mut [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) {
        // SAFETY: the token proves VNNI, and each cast is between 64 bytes that may hold any bits.
        unsafe {
            *sums = transmute::<__m512i, [i32; 16]>(_mm512_dpbusd_epi32(
                transmute::<[i32; 16], __m512i>(*sums),
                _mm512_set1_epi32(i32::from_le_bytes(inputs)),
                transmute::<[[i8; 4]; 16], __m512i>(*weights),
            ));
        }
    }
);
