//! Which moves a node looks at, and in what order.

use arrayvec::ArrayVec;
use kado_rules::Placement;
use kado_rules::simd::Kernel;

use super::history_keys::Setting;
use super::node::Node;
use super::searcher::{Searcher, Spent, Window};
use crate::Score;
use crate::network::ranking::TOP_MOVES;

/// No node below the root looks at more moves than this.
const MAX_WIDTH: usize = 96;
/// A move that loses more than this is as bad as any, and teaches no more.
const WORST_GAIN: i32 = -200;

/// A move that is worth a look.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub placement: Placement,
    /// The policy's logit, less that of its favourite.
    logit: i32,
    /// The logit, with all else that speaks for the move.
    pub promise: i32,
}

impl Prospect {
    #[inline(always)]
    fn order(&self) -> (i32, Placement) {
        (-self.promise, self.placement)
    }
}

impl<K: Kernel> Searcher<'_, K> {
    /// The moves worth a look at this depth, other than `searched`, the most promising first.
    #[inline(always)]
    pub fn prospects(
        &mut self,
        node: &Node,
        evaluation: Score,
        depth: i32,
        searched: Option<Placement>,
    ) -> Result<ArrayVec<Prospect, MAX_WIDTH>, Spent> {
        let Self { kernel, tuning, table, .. } = *self;
        let mut prospects = self.most_promising(node, tuning.width(depth).min(MAX_WIDTH));
        let least = prospects.first().map_or(0, |first| first.promise) - tuning.widest_gap(depth);
        prospects.retain(|next| next.promise >= least && Some(next.placement) != searched);
        for prospect in &prospects {
            kernel.prefetch(&table.bucket(node.after(kernel, prospect.placement.into()).key)[0]);
        }
        if depth > tuning.reorder_depth {
            for prospect in &mut prospects {
                let child = self.child(node, evaluation, prospect)?;
                prospect.promise = prospect.logit + self.promise_of_result(&child)?;
            }
            prospects.sort_unstable_by_key(Prospect::order);
        }
        Ok(prospects)
    }

    /// The best `width` of the policy's leading moves, as experience orders them.
    #[inline(always)]
    fn most_promising(&mut self, node: &Node, width: usize) -> ArrayVec<Prospect, MAX_WIDTH> {
        self.nodes += 1;
        let mut ranking = if width <= TOP_MOVES {
            self.evaluator.top_moves(self.kernel, &node.position, node.key).iter()
        } else {
            self.evaluator.rank(self.kernel, &node.position).best_first()
        };
        let (setting, mut most) = (Setting::of(node), None);
        let mut prospects = ArrayVec::new();
        for _ in 0..width.max(TOP_MOVES) {
            let Some((placement, logit)) = ranking.next() else { break };
            let logit = logit - *most.get_or_insert(logit);
            let forecast = self.experience.moves.forecast(setting.cues(placement));
            let promise = logit + self.tuning.as_logit(forecast);
            prospects.push(Prospect { placement, logit, promise });
        }
        prospects.sort_unstable_by_key(Prospect::order);
        prospects.truncate(width);
        prospects
    }

    /// The node that `prospect` leads to. If that is new, the search learns what the move gained
    /// on the `evaluation` before it.
    #[inline(always)]
    pub fn child(
        &mut self,
        node: &Node,
        evaluation: Score,
        prospect: &Prospect,
    ) -> Result<Node, Spent> {
        let child = node.after(self.kernel, prospect.placement.into());
        if self.table.get(child.key).is_none() {
            let gain = (-self.evaluate(&child)?.evaluation.0 - evaluation.0).max(WORST_GAIN);
            let (cues, moves) =
                (Setting::of(node).cues(prospect.placement), &mut self.experience.moves);
            let expected = self.tuning.as_score(prospect.logit) + moves.forecast(cues);
            moves.learn(cues, gain - expected, self.tuning.move_rate, 0);
        }
        Ok(child)
    }

    /// What is known of the position after a move, as a logit of that move.
    #[inline(always)]
    pub fn promise_of_result(&mut self, child: &Node) -> Result<i32, Spent> {
        let score = self.search_move(child, 0, Window::above(Score(0)))?;
        Ok(self.tuning.as_logit(score.0))
    }
}
