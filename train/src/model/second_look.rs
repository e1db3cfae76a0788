//! The policy's second look at its leading placements, in real numbers and with its gradient.

use std::ops::Range;

use kado_engine::features::move_features::{Before, Features, QUADS};
use kado_engine::features::survey::Survey;
use kado_engine::network::layout;
use kado_engine::network::logit::Logit;
use kado_engine::network::ranking::{TOP_MOVES, TOP_MOVES_GAP};
use kado_rules::simd::{Kernel, Simd};
use kado_rules::{Move, Placement, with_kernel};
use ndarray::Array2;

use super::layer::{Layer, real};
use super::optimiser::Step;
use super::parameter::{Parameter, Source};

/// The top moves of a batch of positions, end to end.
#[derive(Debug, Default)]
pub struct TopMoves {
    features: Vec<Features>,
    /// From the tables, less that of the position's first leader.
    logits: Vec<f32>,
    is_best: Vec<bool>,
    /// Where each position's top moves are, and the odds of all its other placements together.
    positions: Vec<(Range<usize>, f32)>,
}

impl TopMoves {
    /// Adds the surveyed position, and brings its top moves to the front of `placements`, in order.
    pub fn add(&mut self, survey: &Survey, placements: &mut [(Placement, f32)], best: Move) {
        let better =
            |a: &(Placement, f32), b: &(Placement, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
        if placements.len() > TOP_MOVES {
            placements.select_nth_unstable_by(TOP_MOVES, better);
        }
        let count = placements.len().min(TOP_MOVES);
        placements[..count].sort_unstable_by(better);
        let Some(&(_, most)) = placements.first() else { return };
        let gap = |logit: f32| Logit::from_nats(most - logit).0;
        let count = placements[..count].partition_point(|&(_, logit)| gap(logit) <= TOP_MOVES_GAP);
        let (top_moves, others) = placements.split_at(count);

        let first = self.features.len();
        self.features.resize(first + count, [[0; 4]; QUADS]);
        let ranked = top_moves.iter().map(|&(placement, logit)| (placement, -gap(logit)));
        with_kernel!(Simd::selected(), |kernel| kernel.outlined(
            #[inline(always)]
            || Before::new(kernel, survey).describe(ranked, &mut self.features[first..])
        ));
        self.logits.extend(top_moves.iter().map(|&(_, logit)| logit - most));
        self.is_best.extend(top_moves.iter().map(|&(placement, _)| best == placement.into()));
        let others = others.iter().map(|&(_, logit)| logit - most).filter(|&logit| logit > -12.0);
        self.positions.push((first..first + count, others.map(f32::exp).sum()));
    }

    fn inputs(&self) -> Array2<f32> {
        let values = self.features.as_flattened().as_flattened().iter().map(|&input| real(input));
        Array2::from_shape_vec((self.features.len(), 4 * QUADS), values.collect())
            .expect("a row of inputs for each leader")
    }
}

#[derive(Clone, Debug)]
pub struct SecondLook {
    layer: Layer,
    output: Parameter,
}

impl SecondLook {
    pub fn new(source: &mut Source) -> Self {
        Self {
            layer: Layer::new(&[layout::LOOK_WEIGHTS], layout::LOOK_BIAS, true, source),
            output: Parameter::new(&[layout::LOOK_OUTPUT], source),
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.layer.parameters().into_iter().chain([&self.output])
    }

    /// What it adds to each leader's logit.
    pub fn corrections(&self, top_moves: &TopMoves) -> Array2<f32> {
        self.layer.forward(&top_moves.inputs()).dot(&self.output.rounded)
    }

    /// Takes a step against the cross-entropy over all the placements.
    pub fn learn(&mut self, top_moves: &TopMoves, step: Step) {
        let inputs = top_moves.inputs();
        let activations = self.layer.forward(&inputs);
        let mut slopes = activations.dot(&self.output.rounded);
        for (rows, others) in &top_moves.positions {
            let mut total = *others;
            for row in rows.clone() {
                slopes[(row, 0)] =
                    (top_moves.logits[row] + slopes[(row, 0)]).clamp(-50.0, 50.0).exp();
                total += slopes[(row, 0)];
            }
            for row in rows.clone() {
                slopes[(row, 0)] = slopes[(row, 0)] / total - f32::from(top_moves.is_best[row]);
            }
        }
        self.output.gradient = activations.t().dot(&slopes);
        let slopes = self.layer.sum_slopes(&activations, slopes.dot(&self.output.rounded.t()));
        self.layer.learn(&inputs, &slopes, step);
        self.output.descend(step);
    }
}
