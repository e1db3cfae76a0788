//! Statistics on pairs of games, as pure functions.
//!
//! A pair is one opening played with both colours. Counting pairs cancels the advantage of the
//! colour and of the opening, which would otherwise widen every interval.
//!
//! ```
//! use kado_arena::stats::{Outcome, Pairs, Sprt, Decision};
//!
//! let test = Sprt::new(0.0, 20.0)?;
//! let mut pairs = Pairs::default();
//! while test.verdict(&pairs) == Decision::Undecided {
//!     pairs.add(Outcome::from_margin(7), Outcome::Draw);
//! }
//! assert_eq!(test.verdict(&pairs), Decision::H1);
//! assert_eq!(pairs.score(), Some(0.75));
//! # Ok::<(), kado_arena::stats::BadBounds>(())
//! ```

mod pairs;
mod ratings;
mod sprt;

pub use pairs::{Outcome, Pairs};
pub use ratings::{Encounter, Rating, joint_ratings};
pub use sprt::{BadBounds, Decision, Sprt};

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// Elo for each unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Normalised Elo for each standard deviation that a pair's mean score lies above one half.
const NORMALISED_ELO_PER_DEVIATION: f64 = ELO_PER_LOGIT * std::f64::consts::SQRT_2;

/// The share of its two points that each kind of pair gives.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The 95% interval of a `score` from 0 to 1 in so many single games, by Wilson's formula. It holds
/// also when every game was won. Draws make it a little too wide.
pub fn score_interval(score: f64, games: u64) -> [f64; 2] {
    let (games, squared) = (games as f64, Z_95 * Z_95);
    let middle = games * score + squared / 2.0;
    let reach = Z_95 * (games * score * (1.0 - score) + squared / 4.0).sqrt();
    [middle - reach, middle + reach].map(|end| (end / (games + squared)).clamp(0.0, 1.0))
}

/// The likelihood that a lead of so many standard errors is a real one.
fn likelihood(standard_errors: f64) -> f64 {
    libm::erfc(-standard_errors / std::f64::consts::SQRT_2) / 2.0
}

/// The mean and standard deviation of a pair's score, given the share of each kind of pair.
fn moments(shares: &[f64; 5]) -> (f64, f64) {
    let weighted = || shares.iter().zip(PAIR_SCORES);
    let mean: f64 = weighted().map(|(share, score)| share * score).sum();
    let variance: f64 = weighted().map(|(share, score)| share * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}
