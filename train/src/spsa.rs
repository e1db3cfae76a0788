//! Tuning the search's constants by simultaneous perturbation (SPSA).

use std::sync::Arc;

use kado_engine::Network;
use kado_engine::search::Tuning;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::duel::{Contestant, duel};

/// The pairs of games between the two perturbed versions, for each thread.
const PAIRS_PER_THREAD: usize = 2;

/// A tuning run. Each step shifts every constant by its step size, up or down at random, plays that
/// version against its opposite, and moves toward the winner.
#[derive(Debug)]
pub struct Spsa {
    network: Arc<Network>,
    values: Vec<f64>,
    rng: ChaCha8Rng,
}

impl Spsa {
    /// A run that starts at the tuned constants.
    pub fn new(network: Arc<Network>, seed: u64) -> Self {
        let values =
            Tuning::default().constants().iter().map(|(_, value, _)| f64::from(**value)).collect();
        Self { network, values, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// The constants so far.
    pub fn tuning(&self) -> Tuning {
        self.shifted(&vec![0.0; self.values.len()])
    }

    /// Plays one step's games at `nodes` a move, and returns how many they were. A game won beyond
    /// those lost moves each constant by `rate` times its step size.
    pub fn step(&mut self, nodes: u64, rate: f64, threads: usize) -> usize {
        let steps = Tuning::default()
            .constants()
            .into_iter()
            .map(|(_, _, step)| f64::from(step))
            .collect::<Vec<_>>();
        let up: Vec<f64> =
            steps.iter().map(|step| if self.rng.random() { *step } else { -step }).collect();
        let down: Vec<f64> = up.iter().map(|shift| -shift).collect();
        let [plus, minus] = [&up, &down].map(|shifts| Contestant {
            network: Arc::clone(&self.network),
            tuning: self.shifted(shifts),
        });
        let games = 2 * PAIRS_PER_THREAD * threads;
        let result = duel([&plus, &minus], nodes, games / 2, self.rng.random(), threads);
        let lead = (2.0 * result.score().unwrap_or(0.5) - 1.0) * games as f64;
        for (value, shift) in self.values.iter_mut().zip(up) {
            *value = (*value + rate * lead * shift).max(0.0);
        }
        games
    }

    fn shifted(&self, shifts: &[f64]) -> Tuning {
        let mut tuning = Tuning::default();
        for (((_, constant, _), value), shift) in
            tuning.constants().into_iter().zip(&self.values).zip(shifts)
        {
            *constant = (value + shift).max(0.0).round() as i32;
        }
        tuning
    }
}
