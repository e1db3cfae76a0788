//! Each kernel's primitives against their definitions, up to the ends of their ranges.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Kernel, Plane, Simd};
use crate::{Cell, CellSet, with_kernel};

fn samples() -> Vec<CellSet> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut random = |density| CellSet::BOARD.iter().filter(|_| rng.random_bool(density)).collect();
    let mut samples = [0.0, 1.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0].map(&mut random).to_vec();
    samples.extend(CellSet::BOARD.iter().map(|cell| CellSet::from_iter([cell])));
    samples
}

fn check_planes<K: Kernel>(kernel: K) {
    let samples = samples();
    for (&cells, &other) in samples.iter().zip(&samples[1..]) {
        let (plane, other_plane) = (kernel.load(cells), kernel.load(other));
        assert_eq!(plane.is_empty(), cells.is_empty());
        assert_eq!((plane & other_plane).store(), cells & other);
        assert_eq!((plane | other_plane).store(), cells | other);
        assert_eq!((plane - other_plane).store(), cells - other);
        for (dx, dy) in (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))) {
            let moved = |cell: Cell| {
                Cell::new(cell.x().checked_add_signed(dx)?, cell.y().checked_add_signed(dy)?)
            };
            let shifted = plane.shift(dx, dy).store() & CellSet::BOARD;
            assert_eq!(shifted, cells.iter().filter_map(moved).collect(), "{kernel:?} {dx} {dy}");
        }
    }
    for &four in samples.array_windows::<4>() {
        let counts = kernel.counts(four.map(|cells| kernel.load(cells)));
        assert_eq!(counts.map(usize::from), four.map(|cells| cells.iter().count()), "{kernel:?}");
    }
}

fn check_dots<K: Kernel>(kernel: K) {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut cases = vec![([127; 4], [[i8::MIN; 4]; 16]), ([127; 4], [[i8::MAX; 4]; 16])];
    cases.extend((0..100).map(|_| (rng.random::<[u8; 4]>().map(|byte| byte / 2), rng.random())));
    for (inputs, weights) in cases {
        let mut sums = rng.random::<[i32; 16]>().map(|sum| sum / 2);
        let expected: [i32; 16] = std::array::from_fn(|unit| {
            let products = (0..4).map(|i| i32::from(inputs[i]) * i32::from(weights[unit][i]));
            sums[unit] + products.sum::<i32>()
        });
        kernel.add_dots(&mut sums, inputs, &weights);
        assert_eq!(sums, expected, "{kernel:?}");
    }
}

#[test]
fn planes_behave_as_sets_of_cells() {
    for simd in Simd::available() {
        with_kernel!(simd, |kernel| check_planes(kernel));
    }
}

#[test]
fn dot_products_are_exact() {
    for simd in Simd::available() {
        with_kernel!(simd, |kernel| check_dots(kernel));
    }
}
