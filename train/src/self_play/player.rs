//! Playing one cheap, varied game to learn from.

use std::ops::ControlFlow;
use std::sync::Arc;

use kado_engine::search::{Root, Search};
use kado_engine::solver::{self, Goal, Solver};
use kado_engine::{Budget, Network, Score};
use kado_rules::{Move, Placement, Position, Side, Start};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use crate::data::{Rival, Turn, Turns, empty_board};

/// Noise in the order of the root's moves, so that a move that the policy undervalues gets a look.
const ROOT_TEMPERATURE: f32 = 0.6;
/// The temperature of an exploring move.
const EXPLORING_TEMPERATURE: f32 = 1.5;
/// The share of games in which one side begins with random moves and falls far behind.
const LOPSIDED_GAMES: f64 = 0.06;

/// The plies in which exploring moves are drawn by rank.
const OPENING_PLIES: usize = 8;
/// How many of the policy's favourites they are drawn from.
const OPENING_RANKS: usize = 32;

/// How many of the root's moves may be rivals of the best.
const RIVAL_RANKS: usize = 24;

/// The chance of an exploring move, in place of the best. The search evaluates such moves all the
/// time, so the network must see what comes of them.
fn exploring_chance(ply: usize) -> f64 {
    match ply {
        0..4 => 0.85,
        4..OPENING_PLIES => 0.35,
        _ => 0.07,
    }
}

/// A search and a solver that are small enough to stay in the cache.
pub struct Player {
    pub(super) search: Search,
    solver: Solver,
    /// About how many evaluations a move takes.
    nodes: u64,
}

impl Player {
    /// A player whose moves take about `nodes`.
    pub fn new(network: &Arc<Network>, nodes: u64) -> Self {
        let table_bytes = nodes.saturating_mul(256).clamp(1 << 18, 1 << 26) as usize;
        Self {
            search: Search::new(network, table_bytes, 1),
            solver: Solver::with_network(1 + (table_bytes >> 20), 1, network),
            nodes,
        }
    }

    pub(super) fn new_game(&mut self) {
        self.search.clear();
        self.solver.clear();
    }

    /// The best move and its score, if the solver finds them for the price of a few searches.
    pub(super) fn solve(&mut self, position: &Position) -> Option<(Move, Score)> {
        if solver::estimated_nodes(position, Goal::Margin) > 4 * self.nodes {
            return None;
        }
        let budget = Budget { nodes: Some(16 * self.nodes), ..Budget::default() };
        let proof = self.solver.solve(position, Goal::Margin, &budget);
        proof
            .best
            .filter(|_| proof.settles(Goal::Margin))
            .map(|best| (best, Score::of_final(proof.lower)))
    }

    /// A game against itself.
    pub fn play(&mut self, rng: &mut impl Rng) -> Turns {
        self.new_game();
        let careless = if rng.random() { Side::First } else { Side::Second };
        let careless_plies =
            if rng.random_bool(LOPSIDED_GAMES) { rng.random_range(2..14) } else { 0 };
        let mut position = empty_board(Start::TopLeft);
        let mut turns = Turns::new();
        while !position.is_finished() {
            let random = position.to_move() == careless && turns.len() < careless_plies
                || rng.random_bool(0.005);
            let mut turn = self.best_turn(&position, rng);
            if random {
                turn.played = position.placements().iter().choose(rng).into();
            } else if rng.random_bool(exploring_chance(turns.len())) {
                turn.played = if turns.len() < OPENING_PLIES {
                    self.opening_move(&position, rng)
                } else {
                    let root = self.search.root(&position).shuffled(EXPLORING_TEMPERATURE, rng);
                    root.placements().next().into()
                };
            }
            position = position.after(turn.played);
            turns.push(turn);
        }
        turns
    }

    /// Of two moves drawn with a chance that falls as 1 / rank, the one that leaves the game more
    /// even. The policy's probabilities would not do: it grows sure of an opening that recurs,
    /// which makes that opening recur.
    fn opening_move(&mut self, position: &Position, rng: &mut impl Rng) -> Move {
        let favourites: Vec<_> =
            self.search.root(position).placements().take(OPENING_RANKS).collect();
        let mut draw = || {
            let rank = libm::powf(favourites.len() as f32 + 1.0, rng.random()) as usize;
            Move::from(favourites.get(rank - 1).or(favourites.last()).copied())
        };
        let mut imbalance = |mv| self.search.evaluate(&position.after(mv)).0.abs();
        std::cmp::min_by_key(draw(), draw(), |&mv| imbalance(mv))
    }

    fn best_turn(&mut self, position: &Position, rng: &mut impl Rng) -> Turn {
        if let Some((best, score)) = self.solve(position) {
            return Turn { solved: true, ..Turn::new(best, score) };
        }
        let root = self.search.root(position).shuffled(ROOT_TEMPERATURE, rng);
        // A finished depth teaches more for its price than part of the next.
        let budget = Budget { nodes: Some(3 * self.nodes), ..Budget::default() };
        let found = self.search.run(&root, &budget, |progress| {
            if 2 * progress.nodes >= self.nodes {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let mut turn = Turn::new(found.best[0].mv, found.best[0].score);
        let rivals = self.rivals(position, &root, &turn);
        for (slot, rival) in turn.rivals.iter_mut().zip(rivals) {
            *slot = Some(rival);
        }
        turn
    }

    /// The other moves that the search has just looked at, the closest first.
    fn rivals(&self, position: &Position, root: &Root, turn: &Turn) -> Vec<Rival> {
        let rival = |placement: Placement| {
            let score = -self.search.recall(&position.after(placement.into()))?;
            Some(Rival { placement, loss: (turn.score.0 - score.0).max(0).try_into().ok()? })
        };
        let others = root.placements().take(RIVAL_RANKS).filter(|&it| turn.best != it.into());
        let mut rivals: Vec<Rival> = others.filter_map(rival).collect();
        rivals.sort_by_key(|rival| rival.loss);
        rivals
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_trained_network_still_opens_its_games_in_many_ways() {
        let (mut player, mut rng) =
            (Player::new(&Network::builtin(), 10), ChaCha8Rng::seed_from_u64(1));
        let opening = |_| player.play(&mut rng)[..4].iter().map(|turn| turn.played).collect();
        let openings: HashSet<Vec<Move>> = (0..200).map(opening).collect();
        assert!(openings.len() >= 190, "{} of 200", openings.len());
    }
}
