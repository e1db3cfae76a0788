//! Two ways to find the fewest moves to the goal.

use std::collections::HashSet;

use super::board::Board;

/// The puzzle gives up on boards that need more moves.
pub const MOST_MOVES: u32 = 15;

/// Iterative deepening under an optimistic bound (IDA*).
pub fn deepening(board: Board) -> Option<u32> {
    (board.misplaced()..=MOST_MOVES).find(|&moves| reaches_goal(board, board, moves))
}

fn reaches_goal(board: Board, previous: Board, moves: u32) -> bool {
    board == Board::GOAL
        || board.successors().any(|next| {
            next != previous && next.misplaced() < moves && reaches_goal(next, board, moves - 1)
        })
}

/// Breadth-first search from both ends, always from the end with the smaller frontier.
pub fn bidirectional(board: Board) -> Option<u32> {
    let mut ends = [board, Board::GOAL].map(Wave::new);
    for moves in 0..=MOST_MOVES {
        ends.sort_by_key(|wave| wave.frontier.len());
        let [small, large] = &mut ends;
        if !small.frontier.is_disjoint(&large.frontier) {
            return Some(moves);
        }
        if moves < MOST_MOVES {
            small.advance();
        }
    }
    None
}

/// The boards at one distance from an end, and those one move nearer.
struct Wave {
    frontier: HashSet<Board>,
    behind: HashSet<Board>,
}

impl Wave {
    fn new(end: Board) -> Self {
        Self { frontier: HashSet::from([end]), behind: HashSet::new() }
    }

    /// Every jump changes the colour of the gap's cell, so it leads one step out or one step back.
    fn advance(&mut self) {
        let successors = self.frontier.iter().flat_map(|board| board.successors());
        let ahead = successors.filter(|board| !self.behind.contains(board)).collect();
        self.behind = std::mem::replace(&mut self.frontier, ahead);
    }
}
