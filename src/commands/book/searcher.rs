//! The options of the commands that search for a book.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use clap::value_parser;
use kado_engine::{BookSearcher, Network, Options, Stop};

use crate::common::input;
use crate::common::memory::Demand;

/// Enough for the default search of a million nodes. A shorter one touches only what it needs.
const DEFAULT_HASH_MIB: usize = 512;
/// The tables, histories and caches of a sparring partner's engine.
const PARTNER_MIB: usize = 8;

/// The options that say who searches.
#[derive(Debug, clap::Args)]
pub struct SearcherArgs {
    /// How many positions to search at once [default: one for each core, as far as memory allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Memory for the tables of each thread [default: 512, or less to fit the memory limit]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u16).range(1..))]
    hash: Option<u16>,

    /// A network file, instead of the built-in network
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

/// What the options come to.
pub struct Setup {
    /// One for each thread.
    pub searchers: Vec<BookSearcher>,
    pub network: Arc<Network>,
    /// Tells the network from others.
    pub checksum: u32,
}

impl SearcherArgs {
    /// Searchers that `stop` interrupts, with memory left for `partners` small engines beside each.
    pub fn searchers(&self, partners: usize, stop: &Stop) -> anyhow::Result<Setup> {
        let (network, checksum) = match &self.net {
            None => (Network::builtin(), checksum(Network::BUILTIN_FILE)),
            Some(path) => open_network(path)?,
        };
        let demand = Demand { worker_mib: partners * PARTNER_MIB, ..Demand::ONE };
        let demand = demand.with_workers(self.threads.map(usize::from));
        let grant = demand.grant_tables(self.hash.map(usize::from), DEFAULT_HASH_MIB)?;
        let options = Options { book: None, network, ..Options::default() };
        let searchers = (0..grant.workers()).map(|_| grant.book_searcher(options.clone(), stop));
        Ok(Setup { searchers: searchers.collect(), network: options.network, checksum })
    }
}

/// The network in a file, and its checksum.
pub fn open_network(path: &Path) -> anyhow::Result<(Arc<Network>, u32)> {
    let file = input::bytes(path)?;
    let network = Network::from_bytes(&file).context(path.display().to_string())?;
    Ok((Arc::new(network), checksum(&file)))
}

/// The checksum that ends a network file.
fn checksum(file: &[u8]) -> u32 {
    file.last_chunk().copied().map_or(0, u32::from_le_bytes)
}
