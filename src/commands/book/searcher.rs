//! The engine, in the shape that the book asks for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use clap::value_parser;
use kado_book::{Book, BookMove, Findings, Searcher};
use kado_engine::solver::{self, Goal, Solver};
use kado_engine::{Budget, Engine, Network, Options, Stop};
use kado_rules::{Move, Placement, Position};

use crate::common::cores;
use crate::common::position::read_file;

/// The part of a small score that stands for the bonus for winning, not for squares. The engine
/// lets it grow with the game; in a book it is fixed, or long lines would lose to short ones.
const BONUS_SHARE: f32 = 0.3;

/// The options that say who searches.
#[derive(Debug, clap::Args)]
pub struct SearcherArgs {
    /// How many positions to search at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Memory for the tables of each thread, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 32, value_parser = value_parser!(u16).range(1..))]
    hash: u16,

    /// A network file, instead of the built-in network
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

impl SearcherArgs {
    /// A searcher for each thread, which `stop` interrupts, and the checksum of their network.
    pub fn searchers(&self, stop: &Stop) -> anyhow::Result<(Vec<EngineSearcher>, u32)> {
        let (network, checksum) = match &self.net {
            None => (Network::builtin(), checksum(Network::BUILTIN_FILE)),
            Some(path) => {
                let file = read_file(path)?;
                let network = Network::from_bytes(&file).context(path.display().to_string())?;
                (Arc::new(network), checksum(&file))
            }
        };
        let hash_mib = self.hash.into();
        let options = Options { hash_mib, book: None, network, ..Options::default() };
        let searcher = |_| EngineSearcher {
            engine: Engine::new(options.clone()),
            solver: Solver::with_network(hash_mib.div_ceil(2), 1, &options.network),
            stop: stop.clone(),
        };
        Ok(((0..self.threads.map_or_else(cores, usize::from)).map(searcher).collect(), checksum))
    }
}

/// The checksum that ends a network file.
fn checksum(file: &[u8]) -> u32 {
    file.last_chunk().copied().map_or(0, u32::from_le_bytes)
}

/// Starts each search afresh, so that a result does not depend on the thread that it fell to.
pub struct EngineSearcher {
    engine: Engine,
    solver: Solver,
    stop: Stop,
}

impl EngineSearcher {
    fn solve(&mut self, position: &Position, budget: &Budget) -> Option<Findings> {
        if Some(solver::estimated_nodes(position, Goal::Margin)) > budget.nodes {
            return None;
        }
        self.solver.clear();
        let proof = self.solver.solve(position, Goal::Margin, budget);
        let best = proof.best?.placement()?;
        proof.settles(Goal::Margin).then_some(Findings::Solved(best, proof.lower))
    }

    fn estimate(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        budget: &Budget,
    ) -> Findings {
        let excluded: Vec<Move> = excluded.iter().copied().map(Move::Place).collect();
        self.engine.new_game();
        let best = self.engine.search(position, &excluded, top, budget).into_iter();
        let moves = best
            .filter_map(|rated| Some((rated.mv.placement()?, rated.score.less_bonus(BONUS_SHARE))));
        Findings::Estimated(moves.collect())
    }
}

impl Searcher for EngineSearcher {
    fn search(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        nodes: u64,
    ) -> Option<Findings> {
        let budget = Budget { nodes: Some(nodes), deadline: None, stop: self.stop.clone() };
        let solved = self.solve(position, &budget);
        let findings = solved.unwrap_or_else(|| self.estimate(position, excluded, top, &budget));
        (!self.stop.is_stopped()).then_some(findings)
    }

    fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
        self.engine.policy(position)
    }

    fn worth(&mut self, book: &Book, position: &Position, known: &BookMove) -> Option<f32> {
        self.engine.worth(book, position, known)
    }
}
