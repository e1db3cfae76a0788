//! The search as the engine uses it: either method, on whichever network it has been given.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use kado_base::Budget;
use kado_network::{Evaluator, Network, Score, Tower};
use kado_rules::simd::Simd;
use kado_rules::{Move, Position, with_kernel};
use web_time::Instant;

use crate::batch::BatchSearch;
use crate::findings::{Findings, Rated, Report};
use crate::meter::nodes_in;
use crate::root::Root;
use crate::team::Team;
use crate::tower::TowerThreads;
use crate::tuning::{Handover, Tuning};

/// A budget that lasts for fewer of the tower's answers goes to the fast network.
const FEWEST_ANSWERS: u64 = 8;

/// One of the two searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Monte Carlo graph search.
    Graph,
    /// Alpha-beta.
    AlphaBeta,
}

/// A text that names no [`Method`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the searches are auto, graph and alpha-beta")]
pub struct UnknownMethod;

impl Method {
    /// The method with this name, or `None` for `auto`.
    pub fn named(name: &str) -> Result<Option<Self>, UnknownMethod> {
        if name == "auto" { Ok(None) } else { name.parse().map(Some) }
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        [Self::Graph, Self::AlphaBeta]
            .into_iter()
            .find(|it| it.to_string() == name)
            .ok_or(UnknownMethod)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Graph => "graph",
            Self::AlphaBeta => "alpha-beta",
        })
    }
}

/// The bytes for the tables of the fast network's searches, and for those of a search in batches.
#[derive(Clone, Copy)]
struct Split {
    team: usize,
    batch: usize,
}

impl Split {
    /// A tower answers seldom, so it needs little. A caller's evaluator may answer millions.
    const fn new(bytes: usize, has_evaluator: bool) -> Self {
        let eighths = if has_evaluator { 6 } else { 1 };
        Self { team: bytes / 8 * (8 - eighths), batch: bytes / 8 * eighths }
    }
}

/// The search, with the memory that it keeps from move to move.
pub struct Search {
    /// The constants in use.
    pub tuning: Tuning,
    /// The kernel in use.
    pub simd: Simd,
    network: Arc<Network>,
    table_bytes: usize,
    team: Team,
    tower: Option<Arc<Tower>>,
    /// Made when the tower is first used.
    tower_threads: Option<TowerThreads>,
    /// The caller's network, which takes the place of both of Kado's in the graph search.
    evaluator: Option<Box<dyn Evaluator>>,
    /// The graph search on the tower, or on that network. It is made on first use, too.
    batch: Option<BatchSearch>,
    /// The nodes that the tables were last sized for, less those that have been searched since.
    reserved: u64,
}

impl Search {
    /// A search on `threads` threads, with tables of `table_bytes` together, and no tower.
    pub fn new(network: &Arc<Network>, table_bytes: usize, threads: usize) -> Self {
        Self {
            tuning: Tuning::of(network),
            simd: Simd::selected(),
            network: Arc::clone(network),
            table_bytes,
            team: Team::new(network, Split::new(table_bytes, false).team, threads),
            tower: None,
            tower_threads: None,
            evaluator: None,
            batch: None,
            reserved: 0,
        }
    }

    /// The same search, whose graph search asks `tower`.
    #[must_use]
    pub fn with_tower(self, tower: Option<Arc<Tower>>) -> Self {
        Self { tower, ..self }
    }

    /// Has the graph search ask `evaluator`, in place of both of Kado's networks.
    pub fn set_evaluator(&mut self, evaluator: Box<dyn Evaluator>) {
        self.evaluator = Some(evaluator);
        self.resize(self.table_bytes);
    }

    /// Starts afresh, with tables of `table_bytes` together.
    pub fn resize(&mut self, table_bytes: usize) {
        self.table_bytes = table_bytes;
        self.team = Team::new(&self.network, self.split().team, self.threads());
        (self.batch, self.reserved) = (None, 0);
    }

    /// The number of threads.
    pub const fn threads(&self) -> usize {
        self.team.members.len()
    }

    /// Changes the number of threads.
    pub fn set_threads(&mut self, threads: usize) {
        self.team.set_threads(threads, self.split().team);
        self.tower_threads = None;
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.team.clear();
        self.batch.iter_mut().for_each(BatchSearch::clear);
        self.reserved = 0;
    }

    /// Sizes the tables for several searches of about `nodes` together, so that each of them finds
    /// all that the earlier ones have left.
    pub fn reserve(&mut self, nodes: u64) {
        self.team.tables.begin_search(nodes);
        self.reserved = nodes;
    }

    /// The fast network's score of `position`, without search.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        let evaluator = &mut self.team.members[0].evaluator;
        with_kernel!(self.simd, |kernel| evaluator.evaluation(kernel, position)).score()
    }

    /// The root for choosing the best of all the moves of `position`, which must be unfinished.
    pub fn root(&mut self, position: &Position) -> Root {
        let evaluator = &mut self.team.members[0].evaluator;
        let ranking = with_kernel!(self.simd, |kernel| evaluator.rank(kernel, position));
        Root::ranked(position, ranking.sorted())
    }

    /// [`Search::root`] with only the policy's best `moves`, which is quicker than sorting all.
    pub fn narrow_root(&mut self, position: &Position, moves: usize) -> Root {
        let evaluator = &mut self.team.members[0].evaluator;
        with_kernel!(self.simd, |kernel| {
            Root::ranked(position, evaluator.rank(kernel, position).best_first().take(moves))
        })
    }

    /// The search that suits `position` and a budget of about `nodes`: the graph search while the
    /// opening lasts, and then alpha-beta. A caller's own network always gets the graph search.
    pub fn method(&self, position: &Position, nodes: u64) -> Method {
        let Handover { alpha_beta_from, short_search_delay, long_search } = self.tuning.handover;
        let delay = if nodes < 1000 * long_search as u64 { short_search_delay } else { 0 };
        let is_opening = (position.pieces_placed() as i32) < alpha_beta_from + delay;
        if is_opening || self.evaluator.is_some() { Method::Graph } else { Method::AlphaBeta }
    }

    /// Searches `root` until `budget` is spent or `report` says to stop. The result has at least one
    /// move, whatever the budget.
    pub fn run(
        &mut self,
        root: &Root,
        method: Method,
        budget: &Budget,
        report: Report,
    ) -> Findings {
        let nodes = self.likely_nodes(budget);
        if nodes > self.reserved {
            // A fast machine makes half as many again.
            self.team.tables.begin_search(
                budget.nodes.unwrap_or(u64::MAX).min(nodes.saturating_add(nodes / 2)),
            );
        }
        let mut found = match method {
            Method::Graph => self.graph(root, budget, report),
            Method::AlphaBeta => with_kernel!(self.simd, |kernel| {
                self.team.alpha_beta(kernel, &self.tuning.alpha_beta, root, budget, report)
            }),
        };
        self.reserved = self.reserved.saturating_sub(found.nodes);
        if found.moves.is_empty() {
            let mv = Move::from(root.placements().next());
            let visits = (method == Method::Graph).then_some(0);
            let score = -self.evaluate(&root.position.after(mv));
            found.moves.push(Rated { visits, ..Rated::new(mv, score) });
        }
        found
    }

    fn graph(&mut self, root: &Root, budget: &Budget, report: Report) -> Findings {
        let (nodes, threads) = (self.likely_nodes(budget), self.threads());
        let batch_bytes = self.split().batch;
        let tower = self.tower.as_ref().filter(|it| nodes >= FEWEST_ANSWERS * it.cost());
        let evaluator: &mut dyn Evaluator = match (&mut self.evaluator, tower) {
            (Some(evaluator), _) => evaluator.as_mut(),
            (None, Some(tower)) => self
                .tower_threads
                .get_or_insert_with(|| TowerThreads::new(tower, &self.network, threads)),
            (None, None) => {
                let (team, tuning) = (&mut self.team, &self.tuning.graph);
                return with_kernel!(self.simd, |it| team.graph(it, tuning, root, budget, report));
            }
        };
        let batch = self.batch.get_or_insert_with(|| BatchSearch::new(batch_bytes));
        batch.tuning.clone_from(&self.tuning.tower);
        batch.run(evaluator, root, budget, report)
    }

    fn split(&self) -> Split {
        Split::new(self.table_bytes, self.evaluator.is_some())
    }

    /// About how many nodes `budget` allows.
    fn likely_nodes(&self, budget: &Budget) -> u64 {
        let time = budget.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let timed = time.map(|time| nodes_in(time).saturating_mul(self.threads() as u64));
        timed.into_iter().chain(budget.nodes).min().unwrap_or(u64::MAX)
    }
}
