//! `kado solve`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{bail, ensure};
use kado_engine::solver::{Goal, Proof, Solver};
use kado_engine::{Budget, Stop};
use kado_rules::Position;

use super::checkpoint::Checkpoint;
use super::monitor::{Monitor, Tally};
use super::solution::Solution;
use crate::common::position::PositionArgs;
use crate::common::thinking::ThinkingArgs;
use crate::common::{WrongCall, output};

/// Prove the result of a position under perfect play
///
/// Margins are final ones, for the side to move. There is no limit unless --move-time, --game-time
/// or --nodes sets one. At a limit or on Ctrl-C, it prints what is proven so far and exits with 1.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:
  kado solve game.blksgf --ply 20
  kado solve game.blksgf --ply 22 --all
  kado solve game.blksgf --ply 14 --outcome --threads 8 --hash 4096 --checkpoint game.ckpt",
    mut_arg("move_time", |arg| arg.help("Give up after this long, such as 10s [default: never]"))
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// Prove only win, draw or loss, which is several times faster
    #[arg(long)]
    outcome: bool,

    /// Give the value of every move
    #[arg(long)]
    all: bool,

    /// Keep the work done in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if !args.position.is_given() {
        bail!(WrongCall("give a position to solve: a record, - or --moves".into()));
    }
    let position = *args.position.game()?.position();
    let options = args.thinking.options()?;
    let mut solver = Solver::with_network(options.hash_mib, options.threads, &options.network);
    let open = |path| Checkpoint::open(path, &position, &mut solver);
    let checkpoint = args.checkpoint.as_deref().map(open).transpose()?;

    let started = Instant::now();
    let time = [args.thinking.move_time, args.thinking.game_time].into_iter().flatten().min();
    let budget = Budget {
        deadline: time.map(|time| started + time),
        nodes: args.thinking.nodes,
        stop: Stop::new(),
    };
    let goal = if args.outcome { Goal::Outcome } else { Goal::Margin };
    let tally = Tally::default();
    let monitor =
        Monitor { watch: solver.watch(), tally: &tally, checkpoint: checkpoint.as_ref(), started };
    let mut job = Job { solver, position, goal, budget: budget.clone(), tally: &tally };
    let solution = monitor.attend(&budget.stop, move || job.solve(args.all, started))?;

    let saved = checkpoint.as_ref().map_or(Ok(()), Checkpoint::save);
    if args.json { output::json(&solution.report()) } else { output::line(&solution) }?;
    saved?;
    let cause = match budget.nodes {
        _ if budget.stop.is_stopped() => "interrupted",
        Some(limit) if solution.nodes >= limit => "the node limit was reached",
        _ => "the time limit was reached",
    };
    let advice = if checkpoint.is_some() { "; the same command goes on from here" } else { "" };
    ensure!(solution.is_complete(), "{cause} before the proof was complete{advice}");
    Ok(())
}

/// The solves that one call needs, under one budget.
struct Job<'a> {
    solver: Solver,
    position: Position,
    goal: Goal,
    /// What is left of it.
    budget: Budget,
    tally: &'a Tally,
}

impl Job<'_> {
    fn solve(&mut self, all: bool, started: Instant) -> Solution {
        let Self { position, goal, .. } = *self;
        let proof = self.solver.solve(&position, goal, &self.budget);
        self.charge(proof.nodes, "the best line".into());
        let (line, nodes) = self.solver.best_line(&position, &proof, &self.budget);
        self.charge(nodes, "the best line".into());
        let moves = all.then(|| self.solve_each_move(&proof));
        let (nodes, time) = (self.tally.nodes(), started.elapsed());
        Solution { position, goal, proof, line, moves, nodes, time }
    }

    /// Best first. No move is better than the position, which `whole` is the proof of.
    fn solve_each_move(&mut self, whole: &Proof) -> Vec<Proof> {
        let moves = self.position.moves();
        let mut proofs: Vec<Proof> = Vec::new();
        for (number, &mv) in (1..).zip(&moves) {
            self.charge(0, format!("{mv}, move {number} of {}", moves.len()));
            let mut proof = self.solver.solve_move(&self.position, mv, self.goal, &self.budget);
            self.charge(proof.nodes, "the moves".into());
            proof.upper = proof.upper.min(whole.upper);
            if proof.best == whole.best {
                proof.lower = proof.lower.max(whole.lower);
            }
            proofs.push(proof);
        }
        proofs.sort_by_key(|proof| (proof.best != whole.best, -proof.lower, -proof.upper));
        proofs
    }

    fn charge(&mut self, nodes: u64, next_task: String) {
        self.budget.nodes = self.budget.nodes.map(|left| left.saturating_sub(nodes));
        self.tally.advance(nodes, next_task);
    }
}
