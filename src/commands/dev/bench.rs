//! `kado bench`.

use std::ops::ControlFlow;
use std::time::Instant;

use kado_engine::search::Search;
use kado_engine::{Budget, Network};
use kado_rules::simd::Simd;
use kado_rules::{Game, Move, Rules};
use serde::Serialize;

use crate::common::output;

/// The positions are every other one of these games' first plies.
const GAMES: [&str; 3] = [
    "56t4 a9t0 88o1 7bo3 a7r0 c6l5 cam4 4au0 48p2 93p0 9ck7 72s2 53l0 e6k5 2bu0 4dr2",
    "66l5 9at3 7at4 b8u0 acu0 7cr0 97p2 76k5 43r2 4bp0 7eo6 58s3 cam4 95m1 26i3",
    "65u0 a9u0 97l2 77t7 c9s2 95m2 58t7 6ao3 93k3 45p0 33o6 b2l4 3ar0 acr3 6cp3 7ej2 3em3 dcn2",
];
const TABLE_BYTES: usize = 16 << 20;

/// Search fixed positions to a fixed depth, and report the nodes and the speed
///
/// The node count is the same on every machine and kernel, and changes with any change of play.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  KADO_SIMD=portable kado bench --json")]
pub struct Args {
    /// The depth of each search, in plies
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u32).range(1..=30))]
    depth: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
    simd: &'static str,
    rules: &'static str,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut search = Search::new(&Network::builtin(), TABLE_BYTES, 1);
        let began = Instant::now();
        let mut nodes = 0;
        for codes in GAMES {
            let moves: Vec<Move> = codes.split(' ').map(str::parse).collect::<Result<_, _>>()?;
            let game = Game::from_moves(Rules::Gpcc, &moves).map_err(|(_, broken)| broken)?;
            for (position, _) in game.history().skip(moves.len() % 2 + 2).step_by(2) {
                search.clear();
                let root = search.root(&position);
                let deep_enough = |depth| {
                    if depth < self.depth {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                };
                nodes += search
                    .run(&root, &Budget::default(), |progress| deep_enough(progress.depth))
                    .nodes;
            }
        }
        let seconds = began.elapsed().as_secs_f64();
        let (nodes_per_second, simd, rules) =
            ((nodes as f64 / seconds) as u64, Simd::selected().name(), Rules::Gpcc.name());
        if self.json {
            return output::json(&Report { nodes, seconds, nodes_per_second, simd, rules });
        }
        output::line(format_args!(
            "{nodes} nodes in {seconds:.2} s: {nodes_per_second} a second ({simd} kernel, {rules} rules)"
        ))
    }
}
