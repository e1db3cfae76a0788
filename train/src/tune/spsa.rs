//! Simultaneous perturbation (SPSA): an optimiser that needs only noisy comparisons.

use rand::{Rng, RngExt};

/// How far a coordinate moves for one more win, at the start of a run.
const FIRST_RATE: f64 = 0.025;

/// A comparison between two points on opposite sides of the present one. Coordinates are scaled
/// so that a change of 1 makes a difference that can be measured.
#[derive(Clone, Debug)]
pub struct Trial {
    /// +1 or -1 for each coordinate that is free, and 0 for the others.
    direction: Vec<f64>,
}

impl Trial {
    /// A trial in the coordinates that are `free`.
    pub fn new(free: impl IntoIterator<Item = bool>, rng: &mut impl Rng) -> Self {
        let step = |is_free| f64::from(is_free) * if rng.random() { 1.0 } else { -1.0 };
        Self { direction: free.into_iter().map(step).collect() }
    }

    /// The two points to compare.
    pub fn points(&self, centre: &[f64]) -> [Vec<f64>; 2] {
        [1.0, -1.0]
            .map(|sign| centre.iter().zip(&self.direction).map(|(x, d)| x + sign * d).collect())
    }

    /// Moves `centre` toward the first point by its `lead` in wins. The rate falls to a fifth as
    /// the share of the run that is `done` grows, so that the noise dies down.
    pub fn apply(&self, centre: &mut [f64], lead: f64, done: f64) {
        for (x, d) in centre.iter_mut().zip(&self.direction) {
            *x += FIRST_RATE * (1.0 - 0.8 * done) * lead * d;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wins_and_losses_alone_lead_to_a_known_optimum() {
        const TRIALS: u32 = 20_000;
        let optimum = [3.0, -2.0, 0.0, 1.5, 2.0];
        // A coordinate that is 1 off costs 0.03 of a logit: about 5 Elo.
        let strength = |point: &Vec<f64>| -> f64 {
            point.iter().zip(optimum).map(|(x, best)| -0.03 * (x - best).powi(2)).sum()
        };
        let (mut centre, mut rng) = ([0.0; 5], crate::stream(1, 0));
        for number in 0..TRIALS {
            let trial = Trial::new([true, true, true, true, false], &mut rng);
            let [one, other] = trial.points(&centre).each_ref().map(strength);
            let won = rng.random_bool(1.0 / (1.0 + (other - one).exp()));
            trial.apply(
                &mut centre,
                if won { 1.0 } else { -1.0 },
                f64::from(number) / f64::from(TRIALS),
            );
        }
        let [free @ .., frozen] = centre;
        assert!(free.iter().zip(optimum).all(|(x, best)| (x - best).abs() < 0.6), "{free:?}");
        assert!(frozen.abs() < f64::EPSILON, "{frozen}");
    }
}
