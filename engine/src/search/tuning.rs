//! Every constant that shapes the search, and the functions made of them.
//!
//! Depths are in 64ths of a ply, scores in 32nds of a square, and logits in 64ths of a nat.
//! `kado tune` fits the constants by SPSA.

use std::sync::LazyLock;

use crate::Score;

/// A depth of one ply.
pub const PLY: i32 = 64;

macro_rules! constants {
    ($($(#[doc = $doc:literal])+ $name:ident = $value:literal, step $step:literal;)+) => {
        /// The constants of the search. The default is the tuned set.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub $name: i32,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)+ }
            }
        }

        impl Tuning {
            /// Each constant with its name, and a step that is worth a few Elo.
            pub fn constants(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)+]
            }
        }
    };
}

constants! {
    /// The moves that a node looks at when almost no depth is left.
    width_base = 3, step 1;
    /// Further moves for each ply of depth, in quarters.
    width_per_ply = 9, step 5;
    /// How far below the best logit a move is still looked at, when almost no depth is left.
    gap_base = 340, step 40;
    /// How much further for each ply of depth.
    gap_per_ply = 66, step 15;
    /// Above this depth, moves are ordered by the evaluation after them as well as by the policy.
    reorder_depth = 400, step 45;
    /// The logit that a square of evaluation, or of forecast, is worth.
    logit_per_square = 68, step 18;
    /// How fast the forecasts for moves follow what is seen, in 256ths.
    move_rate = 32, step 12;
    /// How fast those for positions do.
    position_rate = 22, step 10;
    /// How much of a position's weights is held against each surprise, in 256ths.
    position_decay = 110, step 40;
    /// The share of a position's forecast that is added to its evaluation, in 64ths.
    trust = 42, step 14;
    /// The reduction for each unit of ln(rank) × ln(depth).
    rank_reduction = 18, step 8;
    /// The reduction for each nat that a move lies behind the first.
    gap_reduction = 34, step 9;
    /// A move is passed over if its reduction exceeds the depth by this much.
    hopeless_reduction = 90, step 30;
    /// The share of a reduction that applies on the principal variation, in 64ths.
    principal_reduction = 38, step 10;
    /// A move that beats alpha under a larger reduction than this is next tried under half of it.
    halved_reduction = 128, step 35;
    /// Added to an evaluation for the side to move, since the best of several estimates runs high.
    tempo = 6, step 4;
    /// How far above beta an evaluation ends a node when almost no depth is left.
    high_margin = 28, step 10;
    /// How much further for each ply of depth.
    high_margin_per_ply = 27, step 5;
    /// The share of such an evaluation's lead over beta that is not passed on, in 64ths.
    doubt = 32, step 12;
    /// How far below alpha an evaluation ends a node when almost no depth is left.
    low_margin = 44, step 10;
    /// How much further for each ply of depth.
    low_margin_per_ply = 46, step 6;
    /// Half the width of the first window at the root.
    aspiration = 30, step 7;
}

/// `ln(n)` in 64ths, from `libm` so that it is the same on every machine.
static LOGARITHMS: LazyLock<[i32; 256]> =
    LazyLock::new(|| std::array::from_fn(|n| (64.0 * libm::log(n.max(1) as f64)) as i32));

fn ln(n: usize) -> i32 {
    LOGARITHMS[n.min(255)]
}

impl Tuning {
    /// The logit that `score` is worth.
    pub(super) fn as_logit(&self, score: i32) -> i32 {
        score * self.logit_per_square / Score::SQUARE.0
    }

    /// The score that `logit` is worth.
    pub(super) fn as_score(&self, logit: i32) -> i32 {
        logit * Score::SQUARE.0 / self.logit_per_square.max(1)
    }

    /// How many moves a node looks at.
    pub(super) fn width(&self, depth: i32) -> usize {
        (self.width_base + self.width_per_ply * depth / (4 * PLY)).max(2) as usize
    }

    /// How many moves the root looks at: soon all, so that a deep search overlooks none.
    pub(super) fn root_width(&self, depth: i32) -> usize {
        self.width(depth) + 4 + (depth / PLY).pow(3) as usize / 3
    }

    /// How far below the best logit a move is still looked at.
    pub(super) fn widest_gap(&self, depth: i32) -> i32 {
        self.gap_base + self.gap_per_ply * depth / PLY
    }

    /// How much less deeply the move of this rank (from 0) is searched at first.
    pub(super) fn reduction(&self, depth: i32, rank: usize, gap: i32, principal: bool) -> i32 {
        let per_rank = self.rank_reduction * ln((depth / PLY) as usize) / 64;
        let reduction = (per_rank * ln(rank + 1) + self.gap_reduction * gap) / 64;
        if principal { reduction * self.principal_reduction / 64 } else { reduction }.max(0)
    }

    /// How far above beta an evaluation is trusted in place of a search.
    pub(super) fn margin_above(&self, depth: i32) -> i32 {
        self.high_margin + self.high_margin_per_ply * depth / PLY
    }

    /// How far below alpha an evaluation is trusted in place of a search.
    pub(super) fn margin_below(&self, depth: i32) -> i32 {
        self.low_margin + self.low_margin_per_ply * depth / PLY
    }
}
