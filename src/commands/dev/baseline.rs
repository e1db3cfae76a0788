//! `kado baseline`.

use kado_protocol::gtp::{self, Settings};
use kado_protocol::{Allowance, Candidate, Endpoint, Player, Task};
use kado_rules::{Placement, Position};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// Play by GTP with no search and no network, as a fixed point for ratings
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado match \"kado gtp --level 1\" \"kado baseline greedy\"")]
pub struct Args {
    /// How it chooses
    strategy: Strategy,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Strategy {
    /// Any legal placement, each as likely
    Random,
    /// Any legal placement of a largest piece that fits
    Greedy,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let player = Baseline { strategy: self.strategy, rng: rand::make_rng() };
        let settings = Settings::new("Kado baseline", env!("CARGO_PKG_VERSION"));
        Ok(gtp::play(player, Endpoint::stdio()?, &settings)?)
    }
}

struct Baseline {
    strategy: Strategy,
    rng: ChaCha8Rng,
}

impl Player for Baseline {
    fn choose(&mut self, position: &Position, _: &Allowance, _: &Task) -> Candidate {
        let mut placements: Vec<Placement> = position.placements().iter().collect();
        if let Strategy::Greedy = self.strategy {
            let largest = placements.iter().map(|placement| placement.piece().size()).max();
            placements.retain(|placement| Some(placement.piece().size()) == largest);
        }
        Candidate::unrated(placements.choose(&mut self.rng).copied().into())
    }

    fn set_seed(&mut self, seed: u64) {
        self.rng = ChaCha8Rng::seed_from_u64(seed);
    }
}
