//! Play against the mirror strategy: an opponent that answers each move with its half-turn image.
//!
//! That forces a draw, unless a piece is placed across the centre so that it overlaps its own
//! image: a *break*. A search that is sure of its lead puts that off until no good one is left,
//! and a first move that touches the centre rules it out from the start.

use kado_book::{Book, BookMove};
use kado_rules::{Placement, Position, Symmetry};

use crate::Score;
use crate::search::{Root, Search};

/// How many of the policy's best moves are weighed.
const MOVES: usize = 24;
/// How many of its best breaks are.
const BREAKS: usize = 4;
/// A [`break_score`] that is good enough, whatever other moves offer.
const GOOD: Score = Score(128);
/// How far short of the best one a move may fall, in the units of a score.
const SLACK: i32 = 32;

/// Whether each side's pieces are the image of the other's, as on the empty board.
pub fn is_mirrored(position: &Position) -> bool {
    let us = position.to_move();
    Symmetry::HALF_TURN.cells(position.squares(us)) == position.squares(!us)
}

/// Keeps the moves of a mirrored `position` that have a good [`break_score`], or nearly the best.
pub fn keep_breakable(search: &mut Search, position: &Position, root: Root) -> Root {
    let others = root.placements().filter(|&placement| !breaks(placement)).take(MOVES);
    let weighed: Vec<_> = others
        .chain(best_breaks(&root))
        .filter_map(|placement| Some((placement, break_score(search, position, placement)?)))
        .collect();
    let enough = weighed.iter().fold(-Score::INFINITY, |best, &(_, score)| best.max(score - SLACK));
    root.preferring(|placement| {
        weighed.iter().any(|&(way, score)| way == placement && score >= enough.min(GOOD))
    })
}

/// What a move of the book is worth if the opponent may go on mirroring, or `None` if it leaves
/// no way out. The book's own margin may rest on moves that would give the draw away.
pub fn worth(
    search: &mut Search,
    book: &Book,
    position: &Position,
    known: &BookMove,
) -> Option<f32> {
    let placement = known.mv.placement()?;
    if !is_mirrored(position) || breaks(placement) {
        return Some(known.margin);
    }
    let way_out = break_score(search, position, placement)?;
    let next = after_mirroring(position, placement);
    let mut best: Option<f32> = None;
    for sequel in book.moves(&next) {
        if best.is_none_or(|best| best < sequel.margin) {
            best = best.into_iter().chain(worth(search, book, &next, &sequel)).reduce(f32::max);
        }
    }
    let ceiling = best.or((way_out < GOOD).then(|| way_out.margin(position)));
    Some(ceiling.map_or(known.margin, |ceiling| ceiling.min(known.margin)))
}

/// The evaluation after `placement` and its image, and then the best break, if one is left.
/// A placement that is itself a break has its own evaluation, if that is better than the draw.
fn break_score(search: &mut Search, position: &Position, placement: Placement) -> Option<Score> {
    if breaks(placement) {
        let score = -search.evaluate(&position.after(placement.into()));
        return (score > Score(0)).then_some(score);
    }
    let next = after_mirroring(position, placement);
    if next.is_finished() {
        return None;
    }
    best_breaks(&search.root(&next)).map(|way| -search.evaluate(&next.after(way.into()))).max()
}

fn after_mirroring(position: &Position, placement: Placement) -> Position {
    position.after(placement.into()).after(Symmetry::HALF_TURN.placement(placement).into())
}

fn best_breaks(root: &Root) -> impl Iterator<Item = Placement> {
    root.placements().filter(|&placement| breaks(placement)).take(BREAKS)
}

fn breaks(placement: Placement) -> bool {
    !(placement.cells() & Symmetry::HALF_TURN.placement(placement).cells()).is_empty()
}

#[cfg(test)]
mod tests {
    use kado_rules::{Move, Rules, Start};

    use super::*;
    use crate::Network;

    #[test]
    fn a_first_move_on_the_centre_leaves_no_way_out() {
        let mut search = Search::new(&Network::builtin(), 1 << 16, 1);
        let empty = Position::new(Rules::Official, Start::TopLeft);
        let [on_the_centre, short_of_it] =
            ["66r0", "65u0"].map(|code| code.parse::<Move>().unwrap().placement().unwrap());
        assert_eq!(break_score(&mut search, &empty, on_the_centre), None);

        let root = search.root(&empty);
        let kept: Vec<_> = keep_breakable(&mut search, &empty, root).placements().collect();
        assert!(kept.contains(&short_of_it) && !kept.contains(&on_the_centre));
    }

    #[test]
    fn a_book_move_is_worth_no_more_than_its_best_sequel_with_a_way_out() {
        let (mut search, book) = (Search::new(&Network::builtin(), 1 << 16, 1), Book::builtin());
        let empty = Position::new(Rules::Official, Start::TopLeft);
        let known = |position: &Position, code: &str| {
            book.moves(position).into_iter().find(|known| known.mv.to_string() == code).unwrap()
        };
        assert_eq!(worth(&mut search, &book, &empty, &known(&empty, "66r0")), None);

        let mut first = known(&empty, "55u0");
        let mirrored = after_mirroring(&empty, first.mv.placement().unwrap());
        assert_eq!(worth(&mut search, &book, &mirrored, &known(&mirrored, "77r1")), None);
        let sequels = book.moves(&mirrored);
        let sequels = sequels.iter().filter_map(|next| worth(&mut search, &book, &mirrored, next));
        let ceiling = sequels.reduce(f32::max).unwrap();

        // The margins are set here, since the book's own change whenever it grows.
        for (margin, expected) in [(ceiling + 1.0, ceiling), (ceiling - 1.0, ceiling - 1.0)] {
            first.margin = margin;
            assert_eq!(worth(&mut search, &book, &empty, &first), Some(expected));
        }
    }
}
