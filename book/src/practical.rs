//! Practical values: what a move is worth against opponents who make mistakes.
//!
//! Minimax assumes that the opponent always finds the best reply. A side that is behind then has no
//! reason to prefer a position in which the natural replies are wrong. So the book counts the
//! replies of its sparring partners, and averages the score over them (expectimax).

use crate::record::{Margin, Record};

/// The median loss of a sparring partner's move, in squares. It is given back to each reply.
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
    use kado_rules::{Move, Placement, Rules};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Book;
    use crate::draft::{Draft, Entry, SearchRecord};
    use crate::key::Line;
    use crate::record::{Edge, Provenance};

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

    /// Files the position at the end of `line` as worth `squares`, and gives the lines to two others.
    fn file(draft: &mut Draft, line: &Line, squares: f32) -> [(Placement, Line); 2] {
        let moves = crate::draft::distinct_moves(line, &line.position(draft.rules));
        let found = std::iter::once((moves[0], Margin::new(squares)));
        let search = SearchRecord::new(Provenance::default(), found);
        draft.entries.insert(line.key(), Entry::new(line.clone(), search));
        [moves[0], moves[9]].map(|placement| (placement, line.then(placement)))
    }

    /// The example of docs/book.md, in which B is worse than A by `risk`. Gives the practical values
    /// of both, and whether B is played.
    fn example(risk: f32) -> ([f32; 2], bool) {
        let mut draft = Draft::new(Rules::Gpcc);
        let [(_, first), _] = file(&mut draft, &Line::default(), 0.0);
        let moves = file(&mut draft, &first, 0.0);
        // The second mover's margin after the best reply, and after each that partners have made.
        let replies = [(-4.0, vec![(-3.0, 60)]), (-4.0 - risk, vec![(-3.5, 30), (0.5, 30)])];
        for ((_, line), (best, played)) in moves.iter().zip(replies) {
            file(&mut draft, line, -best);
            let others = line.position(draft.rules).placements();
            for (reply, (margin, games)) in others.iter().skip(20).zip(played) {
                let reply = line.signature().file(reply);
                file(&mut draft, &line.then(reply), margin);
                (0..games).for_each(|_| draft.count_game(line.key(), Some(reply)));
            }
        }
        let (book, position) = (Book::from_draft(&draft), first.position(draft.rules));
        book.verify().unwrap();
        let known = book.moves(&position);
        let of = |placement| known.iter().find(|it| it.mv == Move::Place(placement)).unwrap();
        let [a, b] = moves.map(|(placement, _)| of(placement));
        let chosen = book.choose(&position, 0, &mut ChaCha8Rng::seed_from_u64(0)).unwrap();
        ([a.practical, b.practical], chosen.margin < a.margin)
    }

    #[test]
    fn a_worse_move_is_played_for_its_trap_unless_it_risks_over_a_square() {
        assert_eq!(example(0.5), ([-4.0, -2.75], true));
        let ([safe, risky], is_played) = example(1.25);
        assert!(risky > safe + 0.5 && !is_played);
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
