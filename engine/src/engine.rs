//! The engine, and what it is made of.

use std::fmt;
use std::sync::Arc;

use kado_book::{Book, BookMove};
use kado_rules::{Move, Placement, Position};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::play::mirror;
use crate::search::{Rated, Search};
use crate::solver::Solver;
use crate::{Budget, Level, Network};

/// How to set up an [`Engine`]. Write `..Options::default()` for the fields that you leave alone.
#[derive(Clone, Debug)]
pub struct Options {
    /// Threads for search and solver.
    pub threads: usize,
    /// Memory for their tables together, in MiB.
    pub hash_mib: usize,
    /// The source of every random choice.
    pub seed: u64,
    /// The opening book, if any.
    pub book: Option<Arc<Book>>,
    /// The evaluation and the policy.
    pub network: Arc<Network>,
    /// A handicap, if any.
    pub level: Option<Level>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 1,
            hash_mib: 128,
            seed: 0,
            book: Some(Arc::new(Book::builtin())),
            network: Network::builtin(),
            level: None,
        }
    }
}

/// A player of Blokus Duo. Its calls block; a [`Stop`](crate::Stop) ends one from another thread.
pub struct Engine {
    pub(crate) book: Option<Arc<Book>>,
    pub(crate) search: Search,
    pub(crate) solver: Solver,
    pub(crate) level: Option<Level>,
    pub(crate) rng: ChaCha8Rng,
}

impl Engine {
    /// An engine that is ready at once: the system supplies its memory as the tables fill.
    pub fn new(options: Options) -> Self {
        let Options { threads, hash_mib, seed, book, network, level } = options;
        let solver_mib = (hash_mib / 2).max(1);
        Self {
            book,
            search: Search::new(&network, hash_mib.max(1).saturating_mul(1 << 19), threads.max(1)),
            solver: Solver::with_network(solver_mib, threads.max(1), &network),
            level,
            rng: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// Forgets all search. The random choices run on, so that the next game differs.
    pub fn new_game(&mut self) {
        self.search.clear();
        self.solver.clear();
    }

    /// Starts the random choices afresh from `seed`.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = ChaCha8Rng::seed_from_u64(seed);
    }

    /// Changes the handicap.
    pub fn set_level(&mut self, level: Option<Level>) {
        self.level = level;
    }

    /// The best `top` moves other than `excluded`, by search alone.
    #[doc(hidden)]
    pub fn search(
        &mut self,
        position: &Position,
        excluded: &[Move],
        top: usize,
        budget: &Budget,
    ) -> Vec<Rated> {
        let mut root = self.search.root(position).with_lines(top);
        if position.moves().iter().all(|mv| excluded.contains(mv)) {
            return Vec::new();
        }
        root = root.preferring(|placement| !excluded.contains(&placement.into()));
        self.search.run(&root, budget, |_| std::ops::ControlFlow::Continue(())).best
    }

    /// The legal placements with the policy's probabilities, the likeliest first.
    #[doc(hidden)]
    pub fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
        self.search.root(position).probabilities()
    }

    /// What the engine takes a move of `book` to be worth, or `None` if it would not play it.
    #[doc(hidden)]
    pub fn worth(&mut self, book: &Book, position: &Position, known: &BookMove) -> Option<f32> {
        mirror::worth(&mut self.search, book, position, known)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("level", &self.level).finish_non_exhaustive()
    }
}
