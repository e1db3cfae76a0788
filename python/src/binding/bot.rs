//! A Python function behind either protocol.
//!
//! The protocol runs on a thread of its own, and the function on its caller's, where its exceptions
//! and Ctrl-C behave as in any program.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use kado_protocol::{Allowance, Candidate, Endpoint, Error, Player, Task, TimeControl, gpcc, gtp};
use kado_rules::{Move, Position, Rules};
use pyo3::exceptions::{PyConnectionError, PyRuntimeWarning};
use pyo3::prelude::*;

use super::args::{self, value_error};
use super::board::{self, Board};
use super::interrupt;
use super::moves::PyMove;
use crate::history;

const RETRY_TIME: Duration = Duration::from_secs(30);
const IDLE_TIME: Duration = Duration::from_mins(30);

/// The options that both protocols have, as the command line spelt them.
#[derive(FromPyObject)]
pub struct Options {
    rules: Option<String>,
    connect: Option<String>,
    listen: Option<String>,
    move_time: Option<String>,
}

impl Options {
    fn endpoint(&self) -> PyResult<Endpoint> {
        match (&self.connect, &self.listen) {
            (Some(address), _) => Ok(Endpoint::connect(args::parsed(address)?, RETRY_TIME)),
            (_, Some(address)) => Ok(Endpoint::listen(args::parsed(address)?, IDLE_TIME)),
            (None, None) => Endpoint::stdio().map_err(connection_error),
        }
    }

    fn time(&self) -> PyResult<TimeControl> {
        let move_time = self.move_time.as_deref().map(humantime::parse_duration).transpose();
        let move_time = move_time.map_err(|error| value_error(format!("--move-time: {error}")))?;
        Ok(TimeControl { move_time, ..TimeControl::default() })
    }
}

fn connection_error(error: Error) -> PyErr {
    PyConnectionError::new_err(args::with_causes(&error))
}

enum Event {
    Turn { position: Box<Position>, answer: Sender<Move>, is_late: Arc<AtomicBool> },
    End(Result<(), Error>),
}

/// The player that the protocol sees. It passes each turn on to the caller's thread.
struct Relay(Sender<Event>);

impl Player for Relay {
    fn choose(&mut self, position: &Position, _: &Allowance, task: &Task) -> Candidate {
        if !position.can_place(position.to_move()) {
            return Candidate::unrated(Move::Pass);
        }
        let (is_late, (answer, answered)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let flag = Arc::clone(&is_late);
        task.on_stop(move || flag.store(true, Ordering::Relaxed));
        drop(self.0.send(Event::Turn { position: Box::new(*position), answer, is_late }));
        // No answer means that the function has failed. Returning would have a stopgap played for it.
        Candidate::unrated(answered.recv().unwrap_or_else(|_| {
            loop {
                thread::park();
            }
        }))
    }
}

fn serve(
    player: &Bound<'_, PyAny>,
    protocol: impl FnOnce(Relay) -> Result<(), Error> + Send + 'static,
) -> PyResult<()> {
    let (py, (events, mut inbox), mut last_game) = (player.py(), mpsc::channel(), None);
    thread::Builder::new()
        .spawn(move || drop(events.send(Event::End(protocol(Relay(events.clone()))))))?;
    loop {
        let (position, answer, is_late) = match interrupt::receive(py, &mut inbox)? {
            Event::Turn { position, answer, is_late } => (position, answer, is_late),
            Event::End(result) => return result.map_err(connection_error),
        };
        let game = last_game.insert(history::game_to(&position, last_game.clone()));
        let PyMove(mv) = player.call1((Board::of(game.clone()),))?.extract()?;
        board::check(&position, mv)?;
        if mv == Move::Pass && position.rules() != Rules::Icfpt {
            return Err(value_error("a bot may pass by choice only under icfpt rules"));
        }
        if is_late.load(Ordering::Relaxed) {
            let message = c"a move came too late: a stopgap may have been sent in its place";
            PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), message, 1)?;
        }
        // The player's thread waits for this, so it cannot fail.
        let _ = answer.send(mv);
    }
}

/// Answers GTP with `player`'s moves.
#[pyfunction]
pub fn play_gtp(player: &Bound<'_, PyAny>, options: Options, name: String) -> PyResult<()> {
    let mut settings = gtp::Settings::new(name, "");
    settings.rules = options.rules.as_deref().map_or(Ok(settings.rules), args::parsed)?;
    settings.time = options.time()?;
    let endpoint = options.endpoint()?;
    serve(player, move |relay| gtp::play(relay, endpoint, &settings))
}

/// Plays `player`'s moves by the match protocol.
#[pyfunction]
pub fn play_gpcc(
    player: &Bound<'_, PyAny>,
    options: Options,
    team: &str,
    dialect: &str,
    games: Option<i64>,
) -> PyResult<()> {
    let mut settings = gpcc::Settings::default();
    settings.rules = options.rules.as_deref().map_or(Ok(settings.rules), args::parsed)?;
    settings.time = options.time()?;
    settings.team = args::parsed(team)?;
    settings.dialect = args::parsed(dialect)?;
    let games = games.map(|games| args::positive("--games", games)).transpose()?;
    settings.games = games.and_then(|games| NonZeroU64::new(games as u64));
    let endpoint = options.endpoint()?;
    serve(player, move |relay| gpcc::play(relay, endpoint, &settings))
}
