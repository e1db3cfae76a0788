//! The engine as the opponent that a book learns against.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kado_book::Opponent;
use kado_rules::{Placement, Position};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::{Engine, Level, Limits, Line, Network, Options, Request, Stop};

/// The table of each engine, in MiB, which is enough for the longest search below.
const HASH_MIB: usize = 2;
/// Other players do not share the policy's taste, so their moves are drawn from a flatter one.
const TEMPERATURES: RangeInclusive<f32> = 1.5..=3.0;

/// How many of the best moves an opponent who misjudges chooses among, and the nodes that value them.
const JUDGED: (usize, u64) = (16, 20_000);

/// How an opponent errs in one game.
#[derive(Clone, Copy, Debug)]
enum Style {
    /// As a level does.
    Level(Option<Level>),
    /// It considers only so many `moves`, sampled from the policy, so it sometimes blunders.
    Overlooking { nodes: u64, moves: usize },
    /// It sees the good moves, but has a judgement of its own, as another engine would. A move that
    /// is worse by so many `squares` is played e times less often.
    Misjudging { squares: f32 },
}

const STYLES: [Style; 6] = [
    Style::Level(Level::new(6)),
    Style::Overlooking { nodes: 1_000, moves: 2 },
    Style::Overlooking { nodes: 4_000, moves: 5 },
    Style::Misjudging { squares: 0.6 },
    Style::Misjudging { squares: 1.0 },
    Style::Misjudging { squares: 1.6 },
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
        engine.set_level(if let Style::Level(level) = self.style { level } else { None });
    }

    fn reply(&mut self, position: &Position) -> Option<Placement> {
        let engine = &mut self.engines[0];
        let request = |nodes| Request::new(Limits { nodes, ..Limits::default() }).stop(&self.stop);
        let mv = match self.style {
            Style::Level(_) => engine.choose_with(position, &request(None)).mv,
            Style::Overlooking { nodes, moves } => {
                let drawn =
                    engine.search.root(position).shuffled(self.temperature, &mut engine.rng);
                let noticed = drawn.placements().take(moves).map(Into::into);
                engine.choose_with(position, &request(Some(nodes)).moves(noticed)).mv
            }
            Style::Misjudging { squares } => {
                let limits = Limits { nodes: Some(JUDGED.1), ..Limits::default() };
                let lines = engine.analyze(position, JUDGED.0, &limits, &self.stop, |_| {}).lines;
                let best = lines.first()?.margin;
                let weight = |line: &Line| libm::expf((line.margin - best) / squares);
                lines.choose_weighted(&mut engine.rng, weight).ok()?.mv
            }
        };
        mv.placement().filter(|_| !self.stop.is_stopped())
    }
}
