//! The engine as the opponent that a book learns against.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kado_book::Opponent;
use kado_rules::{Placement, Position};
use rand::{Rng, RngExt};

use crate::{Engine, Level, Limits, Network, Options, Request, Stop};

/// The table of each engine, in MiB, which is enough for the longest search below.
const HASH_MIB: usize = 2;
/// Other players do not share the policy's taste, so their moves are drawn from a flatter one.
const TEMPERATURES: RangeInclusive<f32> = 1.5..=3.0;

/// How an opponent plays in one game.
#[derive(Clone, Copy, Debug)]
struct Style {
    level: Option<Level>,
    nodes: u64,
    /// How many moves it considers, sampled from the policy. The fewer, the noisier its play.
    moves: usize,
}

const STYLES: [Style; 6] = [
    Style { level: Level::new(6), nodes: u64::MAX, moves: usize::MAX },
    Style { level: Level::new(7), nodes: u64::MAX, moves: usize::MAX },
    Style { level: None, nodes: 1_000, moves: 2 },
    Style { level: None, nodes: 4_000, moves: 5 },
    Style { level: None, nodes: 10_000, moves: 12 },
    Style { level: None, nodes: 30_000, moves: usize::MAX },
];

/// Kado without its book, at a level, with noise and with a network that change from game to game.
#[derive(Debug)]
pub struct SparringPartner {
    /// One for each network. The first is the one that plays.
    engines: Vec<Engine>,
    style: Style,
    temperature: f32,
    stop: Stop,
}

impl SparringPartner {
    /// A partner that plays with `network` or one of `others`, and that `stop` interrupts.
    pub fn new(network: &Arc<Network>, others: &[Arc<Network>], stop: &Stop) -> Self {
        let engine = |network: &Arc<Network>| {
            let network = Arc::clone(network);
            Engine::new(Options { hash_mib: HASH_MIB, book: None, network, ..Options::default() })
        };
        let engines = std::iter::once(network).chain(others).map(engine).collect();
        Self { engines, style: STYLES[0], temperature: 1.0, stop: stop.clone() }
    }
}

impl Opponent for SparringPartner {
    fn new_game(&mut self, rng: &mut impl Rng) {
        let drawn = rng.random_range(0..self.engines.len());
        self.engines.swap(0, drawn);
        self.style = STYLES[rng.random_range(0..STYLES.len())];
        self.temperature = rng.random_range(TEMPERATURES);
        let engine = &mut self.engines[0];
        engine.new_game();
        engine.set_seed(rng.random());
        engine.set_level(self.style.level);
    }

    fn reply(&mut self, position: &Position) -> Option<Placement> {
        let Style { nodes, moves, .. } = self.style;
        let engine = &mut self.engines[0];
        let root = engine.search.root(position);
        let noticed = root.shuffled(self.temperature, &mut engine.rng).truncated(moves);
        let request = Request::new(Limits { nodes: Some(nodes), ..Limits::default() })
            .moves(noticed.placements().map(Into::into))
            .stop(&self.stop);
        engine.choose_with(position, &request).mv.placement().filter(|_| !self.stop.is_stopped())
    }
}
