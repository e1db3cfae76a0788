//! The network in real numbers, and fitting it to games.

mod layer;
mod optimiser;
mod parameter;
mod policy;
mod second_look;
mod value;

use kado_engine::network::file::Tensors;
use kado_engine::network::layout::{self, Tensor};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::parameter::Source;
use self::policy::PolicyModel;
use self::value::{OUTPUT_SCALE, ValueModel};
use crate::games::Turns;
use crate::samples::Sample;

/// One half of the network, as the optimiser sees it.
trait Learner {
    /// The samples in one step.
    const BATCH: usize;
    /// The rate at the start of training.
    const LEARNING_RATE: f32;

    /// The mean loss on `batch`.
    fn loss(&mut self, batch: &[Sample]) -> f32;

    /// Takes the step with this number, counted from 1.
    fn learn(&mut self, batch: &[Sample], number: usize, learning_rate: f32);

    /// Learns from `samples` positions of `games`. The rate rises quickly to its `pace` and falls
    /// to nothing, so that the weights end at rest.
    fn fit(&mut self, games: &[Turns], samples: usize, pace: f32, rng: &mut impl Rng) {
        let steps = samples.div_ceil(Self::BATCH);
        for step in 0..steps {
            let done = (step as f32 + 0.5) / steps as f32;
            let rate = Self::LEARNING_RATE * pace * (20.0 * done).min(1.0 - done);
            self.learn(&draw(games, Self::BATCH, rng), step + 1, rate);
        }
    }
}

fn draw(games: &[Turns], count: usize, rng: &mut impl Rng) -> Vec<Sample> {
    (0..count).map(|_| Sample::draw(games, rng)).collect()
}

/// How far the network is from some games.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    /// The mean squared error of the evaluation, as a utility.
    pub value: f32,
    /// The policy's cross-entropy on the best move, in nats.
    pub policy: f32,
}

/// The weights that `tensor` has before it is fitted.
fn fresh_weights(tensor: Tensor, rng: &mut impl Rng) -> Vec<f32> {
    let (middle, spread) = match tensor {
        layout::OUTPUT => (0.0, 0.2 * OUTPUT_SCALE),
        layout::SECOND_WEIGHTS | layout::LOOK_WEIGHTS => (0.0, 0.2),
        layout::FIRST_BIAS | layout::SECOND_BIAS | layout::LOOK_BIAS => {
            (0.5 / tensor.rows as f32, 0.0)
        }
        _ if layout::INPUT_GROUPS.contains(&tensor) => (0.0, 0.025),
        _ => (0.0, 0.0),
    };
    let weight = |_| middle + spread * rng.random_range(-1.0..1.0);
    (0..tensor.rows * tensor.columns).map(weight).collect()
}

#[derive(Clone, Debug)]
pub struct Model {
    value: ValueModel,
    policy: PolicyModel,
}

impl Model {
    /// A network that knows nothing.
    pub fn random(rng: &mut impl Rng) -> Self {
        Self::new(true, &mut |tensor| fresh_weights(tensor, rng))
    }

    /// The network of `tensors`. Each weight gets a random part that rounds away, so that small
    /// steps change as many of the integers as they should.
    pub fn from_tensors(tensors: &Tensors, rng: &mut impl Rng) -> Self {
        let squared = tensors.get(layout::SQUARED) != [0];
        let has_look = tensors.get(layout::LOOK_WEIGHTS).iter().any(|&weight| weight != 0);
        Self::new(squared, &mut |tensor| {
            // Units that are all zero would never learn. New ones change nothing until they have.
            if !has_look && [layout::LOOK_WEIGHTS, layout::LOOK_BIAS].contains(&tensor) {
                return fresh_weights(tensor, rng);
            }
            let real =
                |&integer| (f32::from(integer) + rng.random_range(-0.49..0.49)) / tensor.one as f32;
            tensors.get(tensor).iter().map(real).collect()
        })
    }

    fn new(squared: bool, source: &mut Source) -> Self {
        Self { value: ValueModel::new(squared, source), policy: PolicyModel::new(source) }
    }

    /// The network as the engine has it.
    pub fn tensors(&self) -> Tensors {
        let mut tensors = Tensors::default();
        self.value.store(&mut tensors);
        self.policy.store(&mut tensors);
        tensors
    }

    /// The losses on `samples` positions of `games`.
    pub fn losses(&mut self, games: &[Turns], samples: usize, rng: &mut impl Rng) -> Losses {
        let batch = draw(games, samples, rng);
        Losses { value: self.value.loss(&batch), policy: self.policy.loss(&batch) }
    }

    /// Fits the evaluation to `samples` positions of `games`, and the policy, which costs more
    /// and needs fewer, to a sixth as many. `pace` scales the learning rates.
    pub fn fit(&mut self, games: &[Turns], samples: usize, pace: f32, rng: &mut impl Rng) {
        let mut policy_rng = ChaCha8Rng::from_rng(rng);
        std::thread::scope(|scope| {
            scope.spawn(|| self.policy.fit(games, samples / 6, pace, &mut policy_rng));
            self.value.fit(games, samples, pace, rng);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kado_engine::Network;
    use kado_engine::search::Search;

    use super::*;
    use crate::self_play::Player;

    fn games(count: usize, rng: &mut ChaCha8Rng) -> Vec<Turns> {
        let mut player = Player::new(&Network::builtin(), 30);
        (0..count).map(|_| player.play(rng)).collect()
    }

    /// Holds the engine against the model, with probabilities at most `tolerance` apart.
    fn compare(tensors: &Tensors, tolerance: f32) {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let mut model = Model::from_tensors(tensors, rng);
        assert!(model.tensors() == *tensors);

        let mut search = Search::new(&Arc::new(Network::from_tensors(tensors)), 0, 1);
        let batch = draw(&games(10, rng), 200, rng);
        for (sample, score) in batch.iter().zip(model.value.scores(&batch)) {
            assert!((search.evaluate(&sample.position).squares() - score).abs() < 0.75);
            let real = model.policy.probabilities(sample);
            let integer = search.root(&sample.position).probabilities();
            assert_eq!(real.len(), integer.len());
            for (placement, probability) in integer.into_iter().take(5) {
                let &(_, real) = real.iter().find(|&&(same, _)| same == placement).unwrap();
                assert!((real - probability).abs() < tolerance, "{real} against {probability}");
            }
        }
    }

    #[test]
    fn the_engine_computes_what_the_model_does() {
        let mut tensors = Tensors::from_bytes(Network::BUILTIN_FILE).unwrap();
        // The engine rounds the second look's activations to 1/64. The tables alone are exact.
        compare(&tensors, 0.05);
        tensors.set(layout::LOOK_OUTPUT, 0, [0; layout::SECOND_LOOK]);
        compare(&tensors, 1e-3);
    }

    #[test]
    fn fitting_lowers_both_losses_on_unseen_games() {
        let rng = &mut ChaCha8Rng::seed_from_u64(2);
        let (seen, unseen) = (games(200, rng), games(50, rng));
        let mut model = Model::random(rng);
        let before = model.losses(&unseen, 1000, rng);
        model.fit(&seen, 40_000, 1.0, rng);
        let after = model.losses(&unseen, 1000, rng);
        assert!(
            after.value < 0.7 * before.value && after.policy < 0.8 * before.policy,
            "{before:?} {after:?}"
        );
    }
}
