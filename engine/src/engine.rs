//! The engine and its options.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use kado_book::Book;
use kado_rules::{Placement, Position};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::solver::Solver;
use crate::table_size::TableSize;
use crate::{Budget, Evaluator, Level, Limits, Method, Network, Tower};
use kado_search::{Findings, Search};

/// How to set up an [`Engine`]. Write `..Options::default()` for the fields that you leave alone.
///
/// ```
/// use kado_engine::{Engine, Level, Options};
///
/// let engine = Engine::new(Options { level: Level::new(3), hash_mib: 8, ..Options::default() });
/// ```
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
    /// The fast network: the evaluation and the policy.
    pub network: Arc<Network>,
    /// A convolutional network for the graph search. None is built in.
    pub tower: Option<Arc<Tower>>,
    /// The search to use throughout. By default the engine chooses by the phase of the game and
    /// the budget.
    pub method: Option<Method>,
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
            tower: None,
            method: None,
            level: None,
        }
    }
}

/// A player of Blokus Duo. Its calls block; a [`Stop`](crate::Stop) ends one from another thread.
///
/// ```
/// use kado_engine::{Engine, Options};
/// use kado_rules::{Position, Rules, Start};
///
/// let mut engine = Engine::new(Options::default());
/// let position = Position::new(Rules::Gpcc, Start::TopLeft);
/// let (favourite, probability) = engine.policy(&position)[0];
/// let margin = -engine.evaluate(&position.after(favourite.into()));
/// println!("{favourite} is played {:.0}% of the time, for {margin:+.1}", 100.0 * probability);
/// ```
pub struct Engine {
    pub(crate) book: Option<Arc<Book>>,
    pub(crate) search: Search,
    pub(crate) solver: Solver,
    pub(crate) forced_method: Option<Method>,
    pub(crate) level: Option<Level>,
    pub(crate) rng: ChaCha8Rng,
    /// The latest position whose outcome was proven in play.
    pub(crate) last_solved: Option<Position>,
    /// The search behind the latest choice, if there was one.
    pub(crate) last_search: Option<(Position, Findings)>,
    /// About how many nodes the latest choice was allowed.
    pub(crate) last_budget: u64,
    tables: TableSize,
}

impl Engine {
    /// A new engine. This is quick, since the tables' pages are not touched until they are used.
    pub fn new(options: Options) -> Self {
        let Options { threads, hash_mib, seed, book, network, tower, method, level } = options;
        let tables = TableSize::new(hash_mib);
        Self {
            book,
            search: Search::new(&network, tables.search_bytes(), threads).with_tower(tower),
            solver: Solver::with_network(tables.solver_mib(), threads, &network),
            forced_method: method,
            level,
            rng: ChaCha8Rng::seed_from_u64(seed),
            last_solved: None,
            last_search: None,
            last_budget: u64::MAX,
            tables,
        }
    }

    /// Forgets all search. The random generator is not reset, so that the next game differs.
    pub fn new_game(&mut self) {
        self.search.clear();
        self.solver.clear();
        (self.last_solved, self.last_search) = (None, None);
        self.tables.new_game();
    }

    /// Starts the random choices afresh from `seed`.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = ChaCha8Rng::seed_from_u64(seed);
    }

    /// Changes the handicap.
    pub fn set_level(&mut self, level: Option<Level>) {
        self.level = level;
    }

    /// Changes the number of threads, and keeps what the search has found.
    pub fn set_threads(&mut self, threads: usize) {
        self.search.set_threads(threads);
        self.solver.resize(self.tables.solver_mib(), threads);
    }

    /// Has the graph search ask `evaluator` in place of Kado's own networks, from the book to the
    /// solver. The fast network still orders the solver's moves and draws those of a low level.
    pub fn set_evaluator(&mut self, evaluator: Box<dyn Evaluator>) {
        self.search.set_evaluator(evaluator);
    }

    /// Changes the opening book.
    pub fn set_book(&mut self, book: Option<Arc<Book>>) {
        self.book = book;
    }

    /// The static evaluation: the final margin that the network expects for the side to move, in
    /// squares, without search. It is exact if the game is over.
    pub fn evaluate(&mut self, position: &Position) -> f32 {
        if position.is_finished() {
            position.margin() as f32
        } else {
            self.search.evaluate(position).margin(position)
        }
    }

    /// The legal placements with the policy's probabilities, the likeliest first. There is none if
    /// the side to move is blocked or the game is over.
    pub fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
        if position.is_finished() { Vec::new() } else { self.search.root(position).probabilities() }
    }

    /// The search for `position`: the one that the options name, or else the one for its phase
    /// and a budget of about `nodes`.
    pub(crate) fn method(&self, position: &Position, nodes: u64) -> Method {
        self.forced_method.unwrap_or_else(|| self.search.method(position, nodes))
    }

    /// The graph search alone, with no book, solver or handicap. `position` must be unfinished.
    pub fn graph_search(&mut self, position: &Position, budget: &Budget) -> Findings {
        self.fit_tables(&Limits::default());
        let root = self.search.root(position);
        self.search.run(&root, Method::Graph, budget, &mut |_| ControlFlow::Continue(()))
    }

    /// What the search has found, if the latest choice was for `position` and had a search.
    pub fn last_search(&self, position: &Position) -> Option<&Findings> {
        self.last_search.as_ref().filter(|last| last.0 == *position).map(|last| &last.1)
    }

    /// Gives the tables the [size](TableSize) that suits a move within `limits`.
    pub(crate) fn fit_tables(&mut self, limits: &Limits) {
        if self.tables.fit(limits) {
            self.search.resize(self.tables.search_bytes());
            self.solver.resize(self.tables.solver_mib(), self.search.threads());
        }
    }

    /// `limits`, with no more nodes than the level allows.
    pub(crate) fn limits_at_level(&self, limits: &Limits) -> Limits {
        let nodes = limits.nodes.into_iter().chain(self.level.map(Level::nodes)).min();
        Limits { nodes, ..*limits }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("level", &self.level).finish_non_exhaustive()
    }
}
