//! Keeping a way out against an opponent that answers each move with its half-turn image.
//!
//! That forces a draw, unless a piece is placed across the centre so that it overlaps its own
//! image: a *break*. A search that is sure of its lead puts that off until no good one is left,
//! and a first move that touches the centre rules it out from the start.

use kado_rules::{Move, Placement, Position, Symmetry};

use crate::Score;
use crate::search::{Root, Search};

/// How many of the policy's best moves are weighed.
const MOVES: usize = 24;
/// How many of its best breaks are.
const BREAKS: usize = 4;
/// Prospects that are good enough, whatever other moves offer.
const GOOD: Score = Score(128);
/// How far short of the best prospects a move may fall, in the units of a score.
const SLACK: i32 = 32;

/// Whether each side's pieces are the image of the other's, as on the empty board.
pub fn is_mirrored(position: &Position) -> bool {
    let us = position.to_move();
    Symmetry::HALF_TURN.cells(position.squares(us)) == position.squares(!us)
}

/// Keeps the moves of a mirrored `position` that have good prospects, or nearly the best.
pub fn ways_out(search: &mut Search, position: &Position, root: Root) -> Root {
    let others = root.placements().filter(|&placement| !breaks(placement)).take(MOVES);
    let weighed: Vec<_> = others
        .chain(best_breaks(&root))
        .filter_map(|placement| Some((placement, prospects(search, position, placement)?)))
        .collect();
    let enough = weighed.iter().fold(-Score::INFINITY, |best, &(_, score)| best.max(score - SLACK));
    root.preferring(|placement| {
        weighed.iter().any(|&(way, score)| way == placement && score >= enough.min(GOOD))
    })
}

/// Whether each move of the side that begins `line` has prospects, for as long as it is mirrored.
/// The value of any other line rests on a move that Kado would refuse when it got there.
pub fn keeps_a_way_out(search: &mut Search, position: &Position, line: &[Move]) -> bool {
    let mut position = *position;
    for round in line.chunks(2) {
        if !is_mirrored(&position) {
            break;
        }
        if round[0].placement().and_then(|ours| prospects(search, &position, ours)).is_none() {
            return false;
        }
        position = round.iter().fold(position, |position, &mv| position.after(mv));
    }
    true
}

/// The evaluation after `placement` and its image, and then the best break, if one is left.
/// A placement that is itself a break has its own evaluation, if that is better than the draw.
fn prospects(search: &mut Search, position: &Position, placement: Placement) -> Option<Score> {
    let after = position.after(placement.into());
    if breaks(placement) {
        return Some(-search.evaluate(&after)).filter(|&score| score > Score(0));
    }
    let next = after.after(Symmetry::HALF_TURN.placement(placement).into());
    if next.is_finished() {
        return None;
    }
    best_breaks(&search.root(&next)).map(|way| -search.evaluate(&next.after(way.into()))).max()
}

fn best_breaks(root: &Root) -> impl Iterator<Item = Placement> {
    root.placements().filter(|&placement| breaks(placement)).take(BREAKS)
}

fn breaks(placement: Placement) -> bool {
    !(placement.cells() & Symmetry::HALF_TURN.placement(placement).cells()).is_empty()
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, Start};

    use super::*;
    use crate::Network;

    #[test]
    fn a_first_move_on_the_centre_leaves_no_way_out() {
        let mut search = Search::new(&Network::builtin(), 1 << 16, 1);
        let empty = Position::new(Rules::Official, Start::TopLeft);
        let [on_the_centre, short_of_it] =
            ["66r0", "65u0"].map(|code| code.parse::<Move>().unwrap().placement().unwrap());
        assert_eq!(prospects(&mut search, &empty, on_the_centre), None);

        let root = search.root(&empty);
        let kept: Vec<_> = ways_out(&mut search, &empty, root).placements().collect();
        assert!(kept.contains(&short_of_it) && !kept.contains(&on_the_centre));
    }

    #[test]
    fn a_line_needs_a_way_out_only_while_it_is_mirrored() {
        let mut search = Search::new(&Network::builtin(), 1 << 16, 1);
        let empty = Position::new(Rules::Official, Start::TopLeft);
        for (codes, keeps_one) in [
            ("66r0", false),
            ("55u0 aau0", true),
            ("55u0 aau0 77r1 a7r0", false),
            ("55u0 a9u0 77r1 95o0", true),
        ] {
            let line: Vec<Move> = codes.split(' ').map(|code| code.parse().unwrap()).collect();
            assert_eq!(keeps_a_way_out(&mut search, &empty, &line), keeps_one, "{codes}");
        }
    }
}
