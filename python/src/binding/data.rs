//! The arrays of a `Dataset`.

use std::path::PathBuf;

use kado_engine::Stop;
use kado_rules::{Game, Position};
use kado_train::data::{self, TrainError};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use rayon::prelude::*;

use super::args::{self, value_error};
use super::arrays::{self, Array};
use super::board::Board;
use super::interrupt;
use crate::actions;
use crate::examples::{Example, Lesson, Teacher};

/// More than any position has moves.
const MAX_TOP: i64 = 2000;
const MAX_GAMES: i64 = kado_rules::record::MAX_GAMES as i64;

/// The fields of a `Dataset`, in order.
type Fields<'py> = PyResult<Bound<'py, PyTuple>>;

/// Makes a lesson of each item on `threads` threads, or else on all cores.
fn teach<T: Send>(
    py: Python<'_>,
    items: Vec<T>,
    top: i64,
    threads: Option<i64>,
    lesson: impl Fn(&mut Teacher, T, &Stop) -> PyResult<Lesson> + Sync,
) -> Fields<'_> {
    let top = args::within("top", top, 1..=MAX_TOP)?;
    // The global pool would have no threads in a process that `multiprocessing` forks.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(Ok(0), args::threads)?)
        .stack_size(interrupt::STACK_BYTES)
        .build()
        .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let lessons = interrupt::run(py, |stop| {
        let unless_stopped =
            |teacher: &mut _, item| (!stop.is_stopped()).then(|| lesson(teacher, item, stop));
        let lessons = items.into_par_iter().map_init(|| Teacher::new(top), unless_stopped);
        pool.install(|| lessons.while_some().collect::<PyResult<Vec<Lesson>>>())
    })??;
    fields(py, lessons, top)
}

fn fields(py: Python<'_>, lessons: Vec<Lesson>, top: usize) -> Fields<'_> {
    let (games, examples): (Vec<Game>, Vec<Vec<Example>>) = lessons.into_iter().unzip();
    let indices = (0i64..).zip(&examples).flat_map(|(index, of_game)| vec![index; of_game.len()]);
    let rows = || examples.iter().flatten();
    let integers = |get: fn(&Example) -> usize| {
        PyArray1::from_iter(py, rows().map(|example| get(example) as i64))
    };
    let reals = |get: fn(&Example) -> f32| PyArray1::from_iter(py, rows().map(get));
    let (policies, shape) = (|| rows().flat_map(|example| &example.policy), [rows().count(), top]);
    let fields = (
        PyList::new(py, games.into_iter().map(Board::of))?,
        PyArray1::from_iter(py, indices),
        integers(|example| example.ply),
        integers(|example| actions::of(example.played)),
        integers(|example| actions::of(example.best)),
        reals(|example| example.value),
        reals(|example| example.margin.map_or(f32::NAN, |margin| margin as f32)),
        PyArray1::from_iter(py, policies().map(|&(action, _)| action as i16)).reshape(shape)?,
        PyArray1::from_iter(py, policies().map(|&(_, probability)| probability)).reshape(shape)?,
    );
    fields.into_pyobject(py)
}

#[pyfunction]
#[pyo3(signature = (games, nodes, seed, top, threads))]
pub fn self_play(
    py: Python<'_>,
    games: i64,
    nodes: i64,
    seed: Option<i128>,
    top: i64,
    threads: Option<i64>,
) -> Fields<'_> {
    let indices = (0..args::within("games", games, 1..=MAX_GAMES)? as u64).collect();
    // A game of self-play cannot be stopped, so Ctrl-C waits for those under way.
    let (nodes, seed) = (args::within("nodes", nodes, 1..=100_000)? as u64, args::seed(py, seed)?);
    teach(py, indices, top, threads, |teacher, index, _| {
        teacher.self_play(nodes, seed, index).map_err(value_error)
    })
}

#[pyfunction]
#[pyo3(signature = (boards, nodes, top, threads))]
pub fn label_games<'py>(
    py: Python<'py>,
    boards: Vec<Bound<'py, Board>>,
    nodes: i64,
    top: i64,
    threads: Option<i64>,
) -> Fields<'py> {
    let games = boards.iter().map(|board| Ok(board.try_borrow()?.game().clone()));
    let (games, nodes) = (games.collect::<PyResult<_>>()?, args::nodes(nodes)?);
    teach(py, games, top, threads, |teacher, game, stop| Ok(teacher.search(game, nodes, stop)))
}

#[pyfunction]
#[pyo3(signature = (folder, limit, top, threads))]
pub fn read_training_folder(
    py: Python<'_>,
    folder: PathBuf,
    limit: Option<usize>,
    top: i64,
    threads: Option<i64>,
) -> Fields<'_> {
    let (mut games, limit) = (Vec::new(), limit.unwrap_or(usize::MAX));
    let unreadable = |error: TrainError| value_error(args::with_causes(&error));
    for file in data::game_files(&folder).map_err(unreadable)? {
        if games.len() < limit {
            games.extend(py.detach(|| data::read_games(&file)).map_err(unreadable)?);
            py.check_signals()?;
        }
    }
    games.truncate(limit);
    teach(py, games, top, threads, |teacher, turns, _| {
        let damaged = |rule| format!("{}: a game has an illegal move: {rule}", folder.display());
        teacher.recall(&turns).map_err(|rule| value_error(damaged(rule)))
    })
}

/// The position of each game of `game` after as many moves as `ply` says.
fn positions(
    games: &Bound<'_, PyList>,
    game: &Bound<'_, PyAny>,
    ply: &Bound<'_, PyAny>,
) -> PyResult<Vec<Position>> {
    let position = |(index, ply): (i64, i64)| {
        let board = games.get_item(index as usize)?.cast_into::<Board>()?.try_borrow()?;
        let turn = board.game().history().nth(ply as usize);
        let gone = || value_error(format!("game {index} has no move after ply {ply}"));
        turn.map(|(position, _)| position).ok_or_else(gone)
    };
    let rows = arrays::integers("game", game)?.into_iter().zip(arrays::integers("ply", ply)?);
    rows.map(position).collect()
}

#[pyfunction]
pub fn planes_at<'py>(
    games: &Bound<'py, PyList>,
    game: &Bound<'py, PyAny>,
    ply: &Bound<'py, PyAny>,
) -> PyResult<Array<'py, u8>> {
    let positions = positions(games, game, ply)?;
    let planes = arrays::prepare_planes(games.py(), None, positions.len())?;
    arrays::fill_planes(&planes, positions.iter())?;
    Ok(planes)
}

#[pyfunction]
pub fn masks_at<'py>(
    games: &Bound<'py, PyList>,
    game: &Bound<'py, PyAny>,
    ply: &Bound<'py, PyAny>,
) -> PyResult<Array<'py, bool>> {
    let positions = positions(games, game, ply)?;
    let masks = arrays::prepare_masks(games.py(), None, positions.len())?;
    arrays::fill_masks(&masks, positions.iter())?;
    Ok(masks)
}
