//! Quick matches between two versions of the search, inside one process and at equal nodes.

use std::ops::ControlFlow;
use std::sync::Arc;

use kado_arena::stats::{Outcome, Pairs};
use kado_engine::search::Tuning;
use kado_engine::{Budget, Network};
use kado_rules::{BySide, Move, Position, Side};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::games::empty_board;
use crate::parallel;
use crate::self_play::Player;

/// One side of a [`duel`].
#[derive(Clone, Debug)]
pub struct Contestant {
    /// Its network.
    pub network: Arc<Network>,
    /// Its search constants.
    pub tuning: Tuning,
}

impl Contestant {
    /// `network` with the tuned constants.
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, tuning: Tuning::default() }
    }
}

/// Plays `pairs` openings with both colours at `nodes` a move. The result is the first contestant's.
pub fn duel(
    contestants: [&Contestant; 2],
    nodes: u64,
    pairs: usize,
    seed: u64,
    threads: usize,
) -> Pairs {
    let players = || {
        contestants.map(|contestant| {
            let mut player = Player::new(&contestant.network, nodes);
            player.search.tuning = contestant.tuning.clone();
            player
        })
    };
    let margins = parallel::map(threads, pairs, players, |[one, other], pair| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(pair as u64);
        let opening = balanced_opening(if pair % 2 == 0 { one } else { other }, &mut rng);
        [play(opening, BySide([one, other]), nodes), -play(opening, BySide([other, one]), nodes)]
    });
    let mut pairs = Pairs::default();
    for [first, second] in margins {
        pairs.add(Outcome::from_margin(first), Outcome::from_margin(second));
    }
    pairs
}

/// Of a few plausible openings, the one that `judge` finds the most even.
fn balanced_opening(judge: &mut Player, rng: &mut ChaCha8Rng) -> Position {
    let start = empty_board(kado_rules::Start::TopLeft);
    let mut best = (i32::MAX, start);
    for _ in 0..12 {
        let mut position = start;
        for _ in 0..4 {
            let likely = judge.search.root(&position).probabilities();
            let drawn = likely.choose_weighted(rng, |&(_, probability)| probability.powf(0.6));
            position = position.after(drawn.ok().map(|&(placement, _)| placement).into());
        }
        let imbalance = judge.search.evaluate(&position).0.abs();
        if imbalance < best.0 {
            best = (imbalance, position);
        }
    }
    best.1
}

/// A number with the sign of the first side's final margin.
fn play(mut position: Position, mut players: BySide<&mut Player>, nodes: u64) -> i32 {
    for side in Side::BOTH {
        players[side].new_game();
    }
    let budget = Budget { nodes: Some(nodes), ..Budget::default() };
    let for_first = |position: &Position, margin: i32| {
        if position.to_move() == Side::First { margin } else { -margin }
    };
    while !position.is_finished() {
        let player = &mut *players[position.to_move()];
        // Both sides have the same solver, so a solved game needs no playing out.
        if let Some((_, score)) = player.solve(&position) {
            return for_first(&position, score.0);
        }
        let root = player.search.root(&position);
        let mv: Move = player.search.run(&root, &budget, |_| ControlFlow::Continue(())).best[0].mv;
        position = position.after(mv);
    }
    for_first(&position, position.margin())
}
