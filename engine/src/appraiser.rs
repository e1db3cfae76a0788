//! The network at work on one thread.

use std::sync::Arc;

use kado_rules::Position;
use kado_rules::simd::Kernel;

use crate::key::Key;
use crate::network::policy::Worksheet;
use crate::network::ranking::{Leaders, Ranking};
use crate::shortlists::Shortlists;
use crate::survey::Survey;
use crate::{Network, Score};

/// Evaluates positions and ranks their moves. It owns the scratch space for both, and surveys a
/// position once when it is asked for both in a row.
pub struct Appraiser {
    network: Arc<Network>,
    survey: Box<Survey>,
    surveyed: Option<Position>,
    sheet: Box<Worksheet>,
    ranking: Box<Ranking>,
    shortlists: Arc<Shortlists>,
}

/// What a look at one position finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appraisal {
    /// The game is over, with this score.
    Finished(Score),
    /// The game goes on, and the network expects this score.
    Estimate(Score),
}

impl Appraisal {
    /// The score, of either kind.
    pub const fn score(self) -> Score {
        let (Self::Finished(score) | Self::Estimate(score)) = self;
        score
    }
}

impl Appraiser {
    /// An appraiser that uses `network`.
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_shortlists(network, Arc::new(Shortlists::new()))
    }

    /// An appraiser for another thread, which shares this one's memory of leaders.
    pub fn colleague(&self) -> Self {
        Self::with_shortlists(Arc::clone(&self.network), Arc::clone(&self.shortlists))
    }

    fn with_shortlists(network: Arc<Network>, shortlists: Arc<Shortlists>) -> Self {
        Self {
            network,
            survey: Box::default(),
            surveyed: None,
            sheet: Box::default(),
            ranking: Box::default(),
            shortlists,
        }
    }

    /// The worth of `position` to the side to move, without search.
    #[inline(always)]
    pub fn evaluate<K: Kernel>(&mut self, kernel: K, position: &Position) -> Appraisal {
        self.survey.take(kernel, position);
        self.surveyed = Some(*position);
        let last_turn = position.passes() > 0 || self.survey.theirs.is_blocked();
        if position.is_called_off() || self.survey.ours.is_blocked() && last_turn {
            Appraisal::Finished(Score::of_final(position.margin()))
        } else {
            Appraisal::Estimate(self.network.value.evaluate(kernel, position, &self.survey))
        }
    }

    /// The placements of the side to move, with the policy's logits.
    #[inline(always)]
    pub fn rank<K: Kernel>(&mut self, kernel: K, position: &Position) -> &Ranking {
        if self.surveyed.as_ref() != Some(position) {
            self.survey.take(kernel, position);
            self.surveyed = Some(*position);
        }
        self.network.policy.rank(kernel, &self.survey, &mut self.sheet, &mut self.ranking);
        &self.ranking
    }

    /// The leaders of [`Appraiser::rank`], from memory if the position was ranked lately.
    #[inline(always)]
    pub fn leaders<K: Kernel>(&mut self, kernel: K, position: &Position, key: Key) -> Leaders {
        if let Some(leaders) = self.shortlists.get(key) {
            return leaders;
        }
        let leaders = self.rank(kernel, position).leaders();
        self.shortlists.put(key, leaders);
        leaders
    }
}
