//! How far a position is from the play that matters: the cheaper, the sooner it is searched.
//!
//! The book's owner plays only moves near the best, while its opponent may play anything that
//! looks good. So a line has two costs, one for each side that the owner may be on.

use kado_rules::{BySide, Side};

use crate::record::Margin;

/// In 1/32 square lost by the opponent.
pub(super) type Cost = i32;

const SQUARE: Cost = Margin::SQUARE as Cost;

/// Each ply of a line. Less makes main lines longer, and more makes the book broader.
const PLY: Cost = SQUARE / 2;
/// What a square lost by the owner counts for. The second side is the one in need of
/// alternatives, so its own are followed further.
const OWN_LOSS: BySide<Cost> = BySide([3, 2]);
/// The head start of lines in which the owner moves second. The first side wins nearly always as
/// it is, so a square gained for the second changes several times as many results.
const HEAD_START: Cost = 3 * SQUARE / 2;
/// What a move that is reached through the policy alone costs, beyond its improbability.
const UNSEARCHED: Cost = SQUARE / 2;

/// The cost of the cheapest line to a position, by the side that the owner is on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Costs(BySide<Cost>);

/// A move's loss against the best, and its rank, from 0.
pub(super) type Standing = (Cost, usize);

/// One move's part in the cost of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// If the book values the move: where it stands by its margin.
    pub standing: Option<Standing>,
    /// If the policy favours the move: its probability.
    pub probability: Option<f32>,
}

/// A square for each factor of e in `odds`.
fn surprise(odds: f32) -> Cost {
    (odds.clamp(1.0, 1e9).ln() * SQUARE as f32).round() as Cost
}

impl Costs {
    pub const EMPTY_BOARD: Self = Self(BySide([HEAD_START, 0]));
    pub const UNREACHED: Self = Self(BySide([Cost::MAX; 2]));

    /// The costs after `mover` takes `step`.
    pub fn after(self, mover: Side, step: Step) -> Self {
        Self(BySide::from_fn(|owner| {
            let weight = if owner == mover { OWN_LOSS[owner] } else { 1 };
            // The more moves are as good, the less often each is played, so rank costs too.
            let by_value =
                step.standing.map(|(loss, rank)| weight * loss + surprise((rank + 1) as f32));
            let by_policy = step.probability.filter(|_| owner != mover);
            let by_policy = by_policy.map(|probability| UNSEARCHED + surprise(1.0 / probability));
            let cheapest = by_value.into_iter().chain(by_policy).min();
            cheapest.map_or(Cost::MAX, |cost| self.0[owner].saturating_add(PLY + cost))
        }))
    }

    /// Takes another line to the same position into account.
    pub fn lower_to(&mut self, other: Self) {
        self.0 = BySide::from_fn(|owner| self.0[owner].min(other.0[owner]));
    }

    pub fn least(self) -> Cost {
        self.0[Side::First].min(self.0[Side::Second])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEST: Step = valued(0, 0);
    const SLIP: Step = valued(2 * SQUARE, 1);

    const fn valued(loss: Cost, rank: usize) -> Step {
        Step { standing: Some((loss, rank)), probability: None }
    }

    fn cost(line: &[Step]) -> Cost {
        let moves = line.iter().zip(Side::BOTH.into_iter().cycle());
        moves.fold(Costs::EMPTY_BOARD, |costs, (&step, mover)| costs.after(mover, step)).least()
    }

    #[test]
    fn a_main_line_pays_only_for_its_depth() {
        assert_eq!(cost(&[BEST; 6]), 6 * PLY);
    }

    #[test]
    fn slips_by_one_side_are_likelier_than_slips_by_both() {
        assert!(cost(&[SLIP, BEST, SLIP, BEST]) < cost(&[SLIP, SLIP, BEST, BEST]));
    }

    #[test]
    fn the_second_side_is_prepared_first() {
        assert!(cost(&[SLIP, BEST]) < cost(&[BEST, SLIP]));
    }

    #[test]
    fn a_tempting_mistake_is_cheap_only_for_the_opponent() {
        let tempting = Step { probability: Some(0.5), ..valued(9 * SQUARE, 5) };
        assert!(cost(&[tempting, BEST]) < cost(&[SLIP, BEST]));
        assert!(cost(&[tempting, tempting]) > 9 * SQUARE);
    }
}
