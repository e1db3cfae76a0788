//! The training loop: play, fit, and now and then a match against the best network so far.
//!
//! A round depends only on the plan and on the files of earlier rounds, so a run that is killed,
//! or split over machines, ends with the same network as one that is not.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use kado_engine::Network;
use kado_engine::network::file::Tensors;
use kado_rules::Shard;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::duel::{Contestant, duel};
use crate::folder::{Folder, TrainError};
use crate::games::Turns;
use crate::model::Model;
use crate::parallel;
use crate::self_play::Player;

/// What to train.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The rounds in all. The last one fits for longer.
    pub rounds: u32,
    /// The games of a round.
    pub games: usize,
    /// About how many evaluations a move of self-play takes.
    pub nodes: u64,
    /// The positions fitted in a round, for each new game.
    pub samples_per_game: usize,
    /// A gating match follows each round whose number this divides, and the last.
    pub gate_every: u32,
    /// The games of a gating match.
    pub gate_games: usize,
    /// The source of every random choice.
    pub seed: u64,
    /// The network to start from, in place of random weights.
    pub start: Option<Tensors>,
}

/// A point on the learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundReport {
    /// From 1.
    pub round: u32,
    /// The games played in this round.
    pub games: usize,
    /// The evaluation's mean squared error on those games, before it was fitted to them.
    pub value_loss: f32,
    /// The policy's cross-entropy, likewise.
    pub policy_loss: f32,
    /// The new network's score against the best so far, from 0 to 1, if they played.
    pub gate_score: Option<f64>,
    /// The round of the best network so far.
    pub best_round: u32,
    /// How long the round took.
    pub seconds: f64,
}

/// What a run is doing.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Event<'a> {
    Playing {
        round: u32,
        games: usize,
    },
    GamePlayed,
    /// For another shard's games or network.
    Waiting,
    Fitting,
    Gating,
    Finished(&'a RoundReport),
}

/// The nodes a move of a gating match.
const GATE_NODES: u64 = 500;
/// The rounds whose games are too poor to keep for good.
const APPRENTICE_ROUNDS: u32 = 8;
/// The positions that a round's losses are measured on.
const TEST_SAMPLES: usize = 20_000;

/// A training run in a folder.
#[derive(Debug)]
pub struct Training {
    plan: Plan,
    shard: Shard,
    threads: usize,
    folder: Folder,
    /// The games of the latest rounds, and how many each of those rounds has.
    replay: Vec<Turns>,
    replay_rounds: Vec<(u32, usize)>,
}

impl Training {
    /// Begins the run in `folder`, or takes up the one that is there. Each shard plays its part
    /// of the games, and the first also fits.
    pub fn open(
        folder: &Path,
        plan: Plan,
        shard: Shard,
        threads: usize,
    ) -> Result<Self, TrainError> {
        let folder = Folder::open(folder, shard)?;
        Ok(Self { plan, shard, threads, folder, replay: Vec::new(), replay_rounds: Vec::new() })
    }

    /// Where the best network is kept.
    pub fn best_path(&self) -> PathBuf {
        self.folder.best_path()
    }

    /// Runs the rounds that are left, and returns the whole learning curve.
    pub fn run(&mut self, report: &(dyn Fn(Event) + Sync)) -> Result<Vec<RoundReport>, TrainError> {
        let leads = self.shard.index() == 1;
        if leads && !self.folder.has_network(0) {
            let start = self
                .plan
                .start
                .clone()
                .unwrap_or_else(|| Model::random(&mut self.rng(0, 0)).tensors());
            self.folder.save_best(&start)?;
            self.folder.save_network(0, &start)?;
        }
        let mut curve = self.folder.curve()?;
        for round in curve.len() as u32 + 1..=self.plan.rounds {
            let began = Instant::now();
            wait_for(report, || Ok(self.folder.has_network(round - 1).then_some(())))?;
            let parent = self.folder.network(round - 1)?;
            if !self.folder.has_games(round, self.shard) {
                self.folder.save_games(round, self.shard, &self.play(round, &parent, report))?;
            }
            if leads {
                let best_round = curve.last().map_or(0, |last| last.best_round);
                let finished = self.learn(round, &parent, best_round, report)?;
                curve.push(RoundReport { seconds: began.elapsed().as_secs_f64(), ..finished });
                self.folder.save_curve(&curve)?;
                report(Event::Finished(&curve[curve.len() - 1]));
            }
        }
        Ok(curve)
    }

    /// Stream 0 of a round is for fitting, and the others are its games'.
    fn rng(&self, round: u32, stream: usize) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.plan.seed);
        rng.set_stream(u64::from(round) << 40 | stream as u64);
        rng
    }

    fn play(&self, round: u32, network: &Tensors, report: &(dyn Fn(Event) + Sync)) -> Vec<Turns> {
        let network = Arc::new(Network::from_tensors(network));
        let [first, end] = [self.shard.index() - 1, self.shard.index()]
            .map(|i| self.plan.games * i as usize / self.shard.count() as usize);
        report(Event::Playing { round, games: end - first });
        let player = || Player::new(&network, self.plan.nodes);
        parallel::map(self.threads, end - first, player, |player, game| {
            let turns = player.play(&mut self.rng(round, 1 + first + game));
            report(Event::GamePlayed);
            turns
        })
    }

    fn learn(
        &mut self,
        round: u32,
        parent: &Tensors,
        best_round: u32,
        report: &(dyn Fn(Event) + Sync),
    ) -> Result<RoundReport, TrainError> {
        let games = self.refill_replay(round, report)?;
        report(Event::Fitting);
        let rng = &mut self.rng(round, 0);
        let mut model = Model::from_tensors(parent, rng);
        let losses = model.losses(
            &self.replay[self.replay.len() - games..],
            TEST_SAMPLES.min(30 * games),
            rng,
        );
        // The last round goes over the whole replay buffer, from a high rate down to rest.
        let (fitted, pace) = if round == self.plan.rounds {
            (self.replay.len(), 1.0)
        } else {
            (games, 1.0 / (round as f32).cbrt())
        };
        model.fit(&self.replay, fitted * self.plan.samples_per_game, pace, rng);
        let child = model.tensors();
        self.folder.save_network(round, &child)?;

        let mut gate_score = None;
        if round.is_multiple_of(self.plan.gate_every) || round == self.plan.rounds {
            report(Event::Gating);
            let [new, best] = [&child, &self.folder.network(best_round)?]
                .map(|tensors| Contestant::new(Arc::new(Network::from_tensors(tensors))));
            gate_score = duel(
                [&new, &best],
                GATE_NODES,
                self.plan.gate_games.div_ceil(2),
                rng.random(),
                self.threads,
            )
            .score();
        }
        let won = gate_score.is_some_and(|score| score > 0.5);
        if won {
            self.folder.save_best(&child)?;
        }
        let best_round = if won { round } else { best_round };
        Ok(RoundReport {
            round,
            games,
            value_loss: losses.value,
            policy_loss: losses.policy,
            gate_score,
            best_round,
            seconds: 0.0,
        })
    }

    /// Makes the replay buffer the later half of the rounds up to `round`, or all after the
    /// [`APPRENTICE_ROUNDS`] if those are more. Returns how many games `round` has.
    fn refill_replay(
        &mut self,
        round: u32,
        report: &(dyn Fn(Event) + Sync),
    ) -> Result<usize, TrainError> {
        let oldest = (round / 2).min(APPRENTICE_ROUNDS) + 1;
        let stale = self.replay_rounds.extract_if(.., |&mut (round, _)| round < oldest);
        self.replay.drain(..stale.map(|(_, games)| games).sum::<usize>());
        let next = self.replay_rounds.last().map_or(oldest, |&(round, _)| round + 1);
        for round in next..=round {
            let games = wait_for(report, || self.folder.games(round))?;
            self.replay_rounds.push((round, games.len()));
            self.replay.extend(games);
        }
        Ok(self.replay_rounds.last().map_or(0, |&(_, games)| games))
    }
}

fn wait_for<T>(
    report: &dyn Fn(Event),
    mut look: impl FnMut() -> Result<Option<T>, TrainError>,
) -> Result<T, TrainError> {
    loop {
        if let Some(found) = look()? {
            return Ok(found);
        }
        report(Event::Waiting);
        std::thread::sleep(Duration::from_millis(200));
    }
}
