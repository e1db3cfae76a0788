//! Playing a game to its end in about a millisecond: by the policy, and at last by the solver.

use kado_rules::{Move, Position};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::play::passing_under;
use crate::solver::{self, Goal};
use crate::{Budget, Engine};

/// Each move is drawn from this many of the policy's best.
const MOVES: usize = 8;
/// Below 1, the draw favours the best of them more than the policy does.
const TEMPERATURE: f32 = 0.5;
/// With fewer pieces on the board, the cost of a proof is not worth estimating.
const PIECES_BEFORE_PROOF: usize = 18;
/// The solver takes over once it is expected to need no more nodes than this.
const CHEAP_PROOF: u64 = 200;
/// It gives up after this many.
const MOST_PROOF_NODES: u64 = 1000;

/// A line that ends the game.
#[derive(Clone, Debug)]
pub(in crate::play) struct Playout {
    pub moves: Vec<Move>,
    pub end: Position,
}

impl Playout {
    /// The generator for a series of playouts. It is not the engine's, so that the same question
    /// has the same answer, and asking it does not change the engine's later moves.
    pub fn rng() -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(0)
    }

    fn extend(&mut self, moves: &[Move]) {
        self.end = moves.iter().fold(self.end, |position, &mv| position.after(mv));
        self.moves.extend(moves);
    }
}

impl Engine {
    /// Plays `line` from `position`, and then on to the end of the game.
    pub(in crate::play) fn play_out(
        &mut self,
        position: &Position,
        line: &[Move],
        rng: &mut impl Rng,
    ) -> Playout {
        let mut playout = Playout { moves: Vec::new(), end: *position };
        playout.extend(line);
        self.solver.set_passing(passing_under(position.rules()));
        while !playout.end.is_finished() {
            let next = self.cheap_proof(&playout.end).unwrap_or_else(|| {
                let root = self.search.narrow_root(&playout.end, MOVES);
                vec![root.shuffled(TEMPERATURE, rng).placements().next().into()]
            });
            playout.extend(&next);
        }
        playout
    }

    /// Perfect play from `position`, at least one move of it, if that is to be had at once.
    fn cheap_proof(&mut self, position: &Position) -> Option<Vec<Move>> {
        if position.pieces_placed() < PIECES_BEFORE_PROOF
            || solver::estimated_nodes(position, Goal::Margin) > CHEAP_PROOF
        {
            return None;
        }
        let budget = Budget { nodes: Some(MOST_PROOF_NODES), ..Budget::default() };
        let proof = self.solver.solve(position, Goal::Margin, &budget);
        proof.margin().map(|_| self.solver.best_line(position, &proof, &budget).0)
    }
}
