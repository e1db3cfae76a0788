//! Growing a book on any number of threads, each with its own searcher.

mod players;
mod sparring;
mod task;

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use self::sparring::Sparring;
use self::task::Task;
use crate::book::Book;
use crate::draft::{Draft, Entry, SearchRecord};
use crate::graph::Graph;
use crate::key::{Key, Line};
use crate::options::BuildOptions;
use crate::plan::plan;
use crate::record::Provenance;
use crate::searcher::{Searcher, SearcherFault};

/// A plan passes over the whole book while every worker waits. Each worker gets this many nodes to
/// search for each position of the book, which takes dozens of times as long as that pass.
const PLANNED_NODES_PER_POSITION: u64 = 250;
/// However small the searches, a plan covers at most one for this many positions.
const LEAST_POSITIONS_PER_SEARCH: u64 = 32;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The positions in the book.
    pub positions: usize,
    /// The positions that this run added.
    pub added: usize,
    /// The searches of positions that were there already.
    pub revisited: usize,
    /// The sparring games played.
    pub games: u64,
    /// The value of the empty board when values were last backed up.
    pub margin: Option<f32>,
}

/// A book being grown. Threads share it, and each calls [`Builder::spar`] and then
/// [`Builder::work`].
#[derive(Debug)]
pub struct Builder {
    options: BuildOptions,
    generation: u16,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug)]
struct State {
    draft: Draft,
    planned: VecDeque<Line>,
    /// The positions being searched.
    busy: HashSet<Key>,
    sparring: Sparring,
    progress: Progress,
    stopped: bool,
}

impl Builder {
    /// Begins to grow `draft`.
    pub fn new(draft: Draft, options: BuildOptions) -> Self {
        let searches = draft.entries.values().map(|entry| entry.search.provenance);
        let generation = searches
            .map(|search| {
                search.generation.saturating_add((search.searcher != options.searcher).into())
            })
            .max()
            .unwrap_or(0);
        let games = options.sparring_games;
        let book = if games > 0 { Book::from_draft(&draft) } else { Book::empty(draft.rules) };
        let state = State {
            sparring: Sparring::new(games, book),
            progress: Progress { positions: draft.entries.len(), ..Progress::default() },
            draft,
            planned: VecDeque::new(),
            busy: HashSet::new(),
            stopped: false,
        };
        Self { options, generation, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Searches positions until the options are met, [`Builder::stop`] is called or a searcher is
    /// interrupted. On one thread, the result depends on nothing but the draft, the options and the
    /// searcher's answers.
    pub fn work(&self, searcher: &mut impl Searcher) -> Result<(), SearcherFault> {
        // However one worker ends, the others must not wait for its result.
        let _stopper = StopOnDrop(self);
        while let Some(task) = self.next_task(searcher) {
            let Some(search) = task.run(searcher)? else { break };
            self.file(task.line, search);
        }
        Ok(())
    }

    /// Lets no further search begin.
    pub fn stop(&self) {
        self.state().stopped = true;
        self.changed.notify_all();
    }

    /// How far the run has come.
    pub fn progress(&self) -> Progress {
        self.state().progress
    }

    /// The book as it stands, which is whole at every moment.
    pub fn book(&self) -> Book {
        Book::from_draft(&self.state().draft)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // A panic cannot leave the draft half changed, and what it holds is worth saving.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_task(&self, searcher: &mut impl Searcher) -> Option<Task> {
        let mut state = self.state();
        while !state.stopped {
            if state.planned.is_empty() {
                self.replan(&mut state, searcher);
            }
            if let Some(line) = state.planned.pop_front() {
                state.busy.insert(line.key());
                self.changed.notify_all();
                return Some(self.task(&state.draft, line, self.options.effort));
            }
            if state.busy.is_empty() && state.sparring.playing == 0 {
                break;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn replan(&self, state: &mut State, searcher: &mut impl Searcher) {
        let graph = Graph::new(&state.draft);
        let wanted = plan_length(graph.nodes.len(), self.options.effort, state.busy.len() + 1);
        state.planned = plan(&graph, &self.options, &state.busy, wanted, searcher).into();
        state.progress.margin = graph.nodes.first().map(|root| root.record.margin().squares());
    }

    fn task(&self, draft: &Draft, line: Line, effort: u32) -> Task {
        let explored = draft.explored(&line);
        // A searcher never replaces its own work with less, so that merging prefers the later search.
        let earlier = draft.entries.get(&line.key()).map(|entry| entry.search.provenance);
        let earlier = earlier.filter(|search| search.searcher == self.options.searcher);
        let provenance = Provenance {
            solved: false,
            generation: self.generation,
            effort: effort.max(earlier.map_or(0, |search| search.effort)),
            searcher: self.options.searcher,
            explored: explored.len() as u16,
        };
        Task { position: line.position(draft.rules), line, explored, provenance }
    }

    fn file(&self, line: Line, search: SearchRecord) {
        let state = &mut *self.state();
        state.busy.remove(&line.key());
        if let Some(entry) = state.draft.entries.get_mut(&line.key()) {
            entry.search = search;
            state.progress.revisited += 1;
        } else {
            let unmerged = self.options.shard.is_some() && line.plies() > 0;
            state.draft.entries.insert(line.key(), Entry { unmerged, ..Entry::new(line, search) });
            state.progress.added += 1;
            state.progress.positions += 1;
            if state.progress.positions == 1 {
                // Games wait for the empty board.
                self.changed.notify_all();
            }
        }
    }
}

/// How many searches to plan at once. A plan takes each line only one ply further, so the lines
/// that matter most need plans to be as short as their cost allows.
fn plan_length(positions: usize, effort: u32, workers: usize) -> usize {
    let per_search = u64::from(effort) / (PLANNED_NODES_PER_POSITION * workers as u64);
    1 + positions / per_search.max(LEAST_POSITIONS_PER_SEARCH) as usize
}

struct StopOnDrop<'a>(&'a Builder);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
