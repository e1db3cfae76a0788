//! Practical values: what a move is worth against opponents who make mistakes.
//!
//! Minimax assumes that the opponent always finds the best reply. A side that is behind then has no
//! reason to prefer a position in which the natural replies are wrong. So the book counts the
//! replies of its sparring partners, and averages the score over them (expectimax).

use crate::record::{Margin, Record};

/// What a sparring partner's move usually loses, in squares. It is given back to each reply.
/// Otherwise a line would look better merely for being longer, since more mistakes are seen in it.
const USUAL_LOSS: f32 = 1.0;
/// The best reply counts as this many games more, so that a few games decide little.
const PRIOR_GAMES: f32 = 4.0;
/// It also counts as this many for each game, since some opponents are strong.
const STRONG_PER_FALLIBLE: f32 = 1.0 / 3.0;
/// A lead of this many squares scores 85%.
const CLEAR_LEAD: f32 = 6.0;

/// The value of a position for a fallible side to move. `values` has those of its moves, in the
/// order of the `record`, if the other side goes on by the book.
pub(crate) fn for_fallible_mover(record: &Record, values: &[Margin]) -> Margin {
    let games: f32 = record.edges.iter().map(|edge| f32::from(edge.played)).sum();
    let strong = PRIOR_GAMES + games * STRONG_PER_FALLIBLE;
    let replies = record.edges.iter().zip(values);
    let fallible =
        replies.map(|(edge, value)| f32::from(edge.played) * score(value.squares() + USUAL_LOSS));
    let total = strong * score(values[0].squares()) + fallible.sum::<f32>();
    Margin::new(squares(total / (strong + games)))
}

/// The expected result of a lead, from −1 for a loss to 1 for a win. The curve needs only
/// arithmetic that every machine rounds alike, so that a book verifies anywhere.
fn score(squares: f32) -> f32 {
    squares / (CLEAR_LEAD * CLEAR_LEAD + squares * squares).sqrt()
}

/// The inverse of [`score`].
fn squares(score: f32) -> f32 {
    CLEAR_LEAD * score / (1.0 - score * score).sqrt()
}

#[cfg(test)]
mod tests {
    use kado_rules::Placement;

    use super::*;
    use crate::record::Edge;

    /// The value of a position whose moves have these values, and were played this often.
    fn value(moves: &[(f32, u16)]) -> f32 {
        let values: Vec<_> = moves.iter().map(|&(squares, _)| Margin::new(squares)).collect();
        let edges = Placement::all().zip(moves).map(|(placement, &(squares, played))| Edge {
            played,
            ..Edge::new(placement, Margin::new(squares))
        });
        for_fallible_mover(&Record { edges: edges.collect(), ..Record::default() }, &values)
            .squares()
    }

    #[test]
    fn with_no_games_the_value_is_that_of_minimax() {
        for best in (-2848..=2848).map(|steps| Margin(steps).squares()) {
            assert_eq!(value(&[(best, 0), (best - 3.0, 0)]).to_bits(), best.to_bits());
        }
    }

    #[test]
    fn a_trap_counts_the_more_the_oftener_it_is_fallen_into() {
        let [once, often] = [1, 100].map(|games| value(&[(2.0, 0), (-3.0, games)]));
        assert!(often < -0.5 && (1.0..2.0).contains(&once), "{once} {often}");
    }

    #[test]
    fn a_usual_mistake_counts_for_nothing() {
        assert!((value(&[(2.0, 0), (2.0 - USUAL_LOSS, 100)]) - 2.0).abs() < 0.01);
    }

    #[test]
    fn a_rare_blunder_counts_as_a_loss_and_no_more() {
        let [bad, dreadful] = [-20.0, -80.0].map(|loss| value(&[(0.0, 90), (loss, 10)]));
        assert!((0.0..0.1).contains(&(bad - dreadful)), "{bad} {dreadful}");
    }
}
