//! Counting move sequences, to check and to time move generation.

use crate::simd::{Kernel, Simd};
use crate::{Move, Placements, Position, with_kernel};

/// The number of sequences of `depth` moves from `position`. A forced pass is one move, and a
/// game that ends sooner is one sequence.
///
/// ```
/// # use kado_rules::{Position, Rules, Start, perft};
/// assert_eq!(perft(&Position::new(Rules::Gpcc, Start::TopLeft), 2), 414 * 414);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    // No game is longer: 42 placements, a pass before each, and two to end it.
    let mut stack = vec![Placements::default(); depth.min(86) as usize];
    with_kernel!(Simd::selected(), |kernel| count(kernel, position, &mut stack))
}

/// `stack` holds one scratch list for each ply that is left.
fn count<K: Kernel>(kernel: K, position: &Position, stack: &mut [Placements]) -> u64 {
    kernel.outlined(
        #[inline(always)]
        || {
            let Some((placements, deeper)) = stack.split_first_mut() else { return 1 };
            if position.is_called_off() {
                return 1;
            }
            let us = position.to_move();
            placements.generate(
                kernel,
                position.reach(us),
                position.corners(us),
                position.hand(us),
            );
            if placements.is_empty() {
                return count(kernel, &position.after(Move::Pass), deeper);
            }
            if deeper.is_empty() {
                return placements.len() as u64;
            }
            let mut total = 0;
            for placement in placements.iter() {
                total += count(kernel, &position.after_on(kernel, placement.into()), deeper);
            }
            total
        },
    )
}
