//! `Engine`.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::{Duration, Instant};

use kado_engine::solver::{Goal, Passing, Solver};
use kado_engine::{Book, Budget, Level, Limits, Network, Options, Request, Stop};
use kado_rules::{IllegalMove, Move};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::args::{self, value_error};
use super::board::{self, Board};
use super::interrupt;
use super::moves::PyMove;
use super::results::{self, Answer};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// About five milliseconds of search.
const BRIEF_NODES: u64 = 1000;
const MAX_HASH_MIB: i64 = 1 << 20;

/// Kado: a book, a search and a solver.
///
/// `level` runs from 1 to 9; None is full strength. `nodes` and `move_time` (in seconds) limit each
/// call that names no limit itself; with no limit and no level, a move takes a second. With one
/// thread, a seed and a limit in nodes, the answers are the same on every machine. `hash` is in MiB.
/// `book` is True, False or a file, and `net` a file.
///
/// Searches release the GIL, and Ctrl-C stops them. Give each thread an engine of its own. An engine
/// is also a player: `engine(board)` is `engine.choose(board).move`.
#[pyclass(module = "kado", frozen)]
pub struct Engine {
    parts: Box<Mutex<Parts>>,
    /// For a call that names no limit.
    limits: Limits,
    level: Option<Level>,
}

struct Parts {
    engine: kado_engine::Engine,
    solver: Solver,
}

#[derive(FromPyObject)]
enum BookChoice {
    #[pyo3(annotation = "bool")]
    Builtin(bool),
    #[pyo3(annotation = "PathLike")]
    File(PathBuf),
}

fn load<T, E: Display>(
    py: Python<'_>,
    path: PathBuf,
    open: impl FnOnce(&[u8]) -> Result<T, E>,
) -> PyResult<Arc<T>> {
    let bytes = py.import("kado._records")?.call_method1("read_bytes", (&path,))?;
    let opened = open(bytes.cast::<PyBytes>()?.as_bytes());
    opened.map(Arc::new).map_err(|error| value_error(format!("{}: {error}", path.display())))
}

/// The limits that a call names, if it names any.
fn limits(nodes: Option<i64>, move_time: Option<f64>) -> PyResult<Option<Limits>> {
    let nodes = nodes.map(args::nodes).transpose()?;
    let move_time = move_time.map(args::move_time).transpose()?;
    Ok(Some(Limits { move_time, nodes, ..Limits::default() }).filter(|&it| it != Limits::default()))
}

/// A failed allocation of the tables would abort the interpreter, so it is tried first.
fn check_memory(mib: usize) -> PyResult<()> {
    let mut trial = Vec::<u8>::new();
    let reserved = std::hint::black_box(&mut trial).try_reserve_exact(mib.saturating_mul(1 << 20));
    reserved
        .map_err(|_| PyMemoryError::new_err(format!("there is no room for {mib} MiB of tables")))
}

impl Engine {
    fn with_parts<T>(&self, work: impl FnOnce(&mut Parts) -> T) -> PyResult<T> {
        match self.parts.try_lock() {
            Ok(mut parts) => Ok(work(&mut parts)),
            Err(TryLockError::Poisoned(parts)) => Ok(work(&mut parts.into_inner())),
            Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(
                "this engine is busy in another thread: give each thread an engine of its own",
            )),
        }
    }

    fn think<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Parts, &Stop) -> T + Send,
    ) -> PyResult<T> {
        interrupt::run(py, |stop| self.with_parts(|parts| work(parts, stop)))?
    }

    /// Whether a move is chosen so soon that Ctrl-C can wait, and a thread would cost too much.
    fn is_brief(&self, limits: &Limits) -> bool {
        let mut bounds = limits.nodes.into_iter().chain(self.level.map(Level::nodes));
        bounds.any(|nodes| nodes <= BRIEF_NODES)
    }

    fn request(
        &self,
        nodes: Option<i64>,
        move_time: Option<f64>,
        depth: Option<i64>,
    ) -> PyResult<(Request, Limits)> {
        let default = if depth.is_some() { Limits::default() } else { self.limits };
        let limits = limits(nodes, move_time)?.unwrap_or(default);
        let mut request = Request::new(limits);
        if let Some(depth) = depth {
            request = request.depth(args::within("depth", depth, 1..=42)? as u32);
        }
        Ok((request, limits))
    }
}

// A search takes a copy of its board, so that other threads may go on using the original.
#[pymethods]
impl Engine {
    #[new]
    #[pyo3(
        signature = (level = None, *, seed = None, threads = 1, nodes = None, move_time = None,
            hash = 128, book = BookChoice::Builtin(true), net = None),
        text_signature = "(level=None, *, seed=None, threads=1, nodes=None, move_time=None, \
            hash=128, book=True, net=None)"
    )]
    #[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python<'_>,
        level: Option<i64>,
        seed: Option<i128>,
        threads: i64,
        nodes: Option<i64>,
        move_time: Option<f64>,
        hash: i64,
        book: BookChoice,
        net: Option<PathBuf>,
    ) -> PyResult<Self> {
        let level = level.map(|level| args::within("level", level, 1..=9)).transpose()?;
        let level = level.and_then(|level| Level::new(level as u8));
        let options = Options {
            threads: args::threads(threads)?,
            hash_mib: args::within("hash", hash, 1..=MAX_HASH_MIB)?,
            seed: args::seed(py, seed)?,
            book: match book {
                BookChoice::Builtin(wanted) => wanted.then(|| Arc::new(Book::builtin())),
                BookChoice::File(path) => Some(load(py, path, Book::from_bytes)?),
            },
            network: net
                .map_or(Ok(Network::builtin()), |path| load(py, path, Network::from_bytes))?,
            level,
        };
        let default_time = level.is_none().then_some(DEFAULT_MOVE_TIME);
        let limits = limits(nodes, move_time)?
            .unwrap_or(Limits { move_time: default_time, ..Limits::default() });
        let solver_mib = options.hash_mib.div_ceil(2);
        check_memory(options.hash_mib + solver_mib)?;
        let solver = Solver::with_network(solver_mib, options.threads, &options.network);
        let engine = kado_engine::Engine::new(options);
        Ok(Self { parts: Box::new(Mutex::new(Parts { engine, solver })), limits, level })
    }

    /// The move that Kado plays. With `depth`, in plies, neither book nor solver is asked.
    #[pyo3(signature = (board, *, nodes = None, move_time = None, depth = None))]
    fn choose<'py>(
        &self,
        board: &Bound<'py, Board>,
        nodes: Option<i64>,
        move_time: Option<f64>,
        depth: Option<i64>,
    ) -> Answer<'py> {
        let (py, position) = (board.py(), *board.try_borrow()?.position());
        if position.is_finished() {
            return Err(value_error(IllegalMove::GameOver));
        }
        let (request, limits) = self.request(nodes, move_time, depth)?;
        let choose = |parts: &mut Parts, stop: &Stop| {
            parts.engine.choose_with(&position, &request.stop(stop))
        };
        let choice = if self.is_brief(&limits) {
            py.detach(|| self.with_parts(|parts| choose(parts, &Stop::new())))?
        } else {
            self.think(py, choose)?
        };
        results::choice(py, &choice)
    }

    fn __call__<'py>(&self, board: &Bound<'py, Board>) -> Answer<'py> {
        self.choose(board, None, None, None)?.getattr("move")
    }

    /// The best `top` moves, or the best of `moves`, with their margins and lines.
    #[pyo3(signature = (board, top = 5, *, moves = None, nodes = None, move_time = None, depth = None))]
    fn analyze<'py>(
        &self,
        board: &Bound<'py, Board>,
        top: i64,
        moves: Option<Vec<PyMove>>,
        nodes: Option<i64>,
        move_time: Option<f64>,
        depth: Option<i64>,
    ) -> Answer<'py> {
        let (py, position) = (board.py(), *board.try_borrow()?.position());
        let mut request = self.request(nodes, move_time, depth)?.0.top(args::positive("top", top)?);
        if let Some(moves) = moves {
            moves.iter().try_for_each(|mv| board::check(&position, mv.0))?;
            request = request.moves(moves.iter().map(|mv| mv.0));
        }
        let analysis = self.think(py, |parts, stop| {
            parts.engine.analyze_with(&position, &request.stop(stop), |_| {})
        })?;
        results::analysis(py, &analysis)
    }

    /// The exact margin, or with `outcome` only win, draw or loss, which is several times faster.
    ///
    /// With `passes`, either side may pass by choice where the rules allow it. Only this call's own
    /// limits apply. If one is met, the answer has what is proven so far.
    #[pyo3(signature = (board, *, outcome = false, passes = false, nodes = None, move_time = None))]
    fn solve<'py>(
        &self,
        board: &Bound<'py, Board>,
        outcome: bool,
        passes: bool,
        nodes: Option<i64>,
        move_time: Option<f64>,
    ) -> Answer<'py> {
        let (py, position) = (board.py(), *board.try_borrow()?.position());
        let Limits { nodes, move_time, .. } = limits(nodes, move_time)?.unwrap_or_default();
        let deadline = move_time.map(|time| Instant::now() + time);
        let goal = if outcome { Goal::Outcome } else { Goal::Margin };
        let (proof, line) = self.think(py, |Parts { solver, .. }, stop| {
            let budget = Budget { deadline, nodes, stop: stop.clone() };
            solver.set_passing(if passes { Passing::Either } else { Passing::Forced });
            let proof = solver.solve(&position, goal, &budget);
            (proof, solver.best_line(&position, &proof, &budget).0)
        })?;
        results::solution(py, &proof, &line)
    }

    /// What each move of the game lost. The limits are for each position.
    #[pyo3(signature = (board, *, nodes = None, move_time = None))]
    fn review<'py>(
        &self,
        board: &Bound<'py, Board>,
        nodes: Option<i64>,
        move_time: Option<f64>,
    ) -> Answer<'py> {
        let (py, game) = (board.py(), board.try_borrow()?.game().clone());
        let limits = limits(nodes, move_time)?.unwrap_or(self.limits);
        let review =
            self.think(py, |parts, stop| parts.engine.review(&game, &limits, stop, |_| {}))?;
        results::review(py, &review.ok_or_else(|| PyRuntimeError::new_err("it was stopped"))?)
    }

    /// The final margin that the network expects for the side to move, without search.
    fn evaluate(&self, board: &Board) -> PyResult<f32> {
        self.with_parts(|parts| parts.engine.evaluate(board.position()))
    }

    /// The network's probability for each legal move, the likeliest first.
    fn policy<'py>(&self, py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyDict>> {
        let (position, policy) = (board.position(), PyDict::new(py));
        for (placement, probability) in self.with_parts(|parts| parts.engine.policy(position))? {
            policy.set_item(PyMove(placement.into()), probability)?;
        }
        if policy.is_empty() && !position.is_finished() {
            policy.set_item(PyMove(Move::Pass), 1.0)?;
        }
        Ok(policy)
    }

    /// Forgets all search, and restarts the random choices if `seed` is given.
    #[pyo3(signature = (seed = None))]
    fn new_game(&self, py: Python<'_>, seed: Option<i128>) -> PyResult<()> {
        let seed = seed.map(|_| args::seed(py, seed)).transpose()?;
        self.with_parts(|Parts { engine, solver }| {
            engine.new_game();
            solver.clear();
            if let Some(seed) = seed {
                engine.set_seed(seed);
            }
        })
    }
}
