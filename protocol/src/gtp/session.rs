//! Playing by GTP.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use kado_rules::{BySide, IllegalMove, Move, Position, Rules, Side};
use nix::time::{ClockId, clock_gettime};

use super::board::Board;
use super::line::{Line, LineReader};
use super::load::{self, LoadError};
use super::report;
use super::request::{Request, RequestError, command_names};
use crate::clock::{Timekeeper, Timer};
use crate::transport::{Arrival, Link, Lobby, Route, block_on};
use crate::worker::Worker;
use crate::{Candidate, Endpoint, Error, Player, TimeControl};

/// How many moves `move_values` lists beside the chosen one, at most.
const VALUED_MOVES: usize = 10;

/// How to play by GTP.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The answer to `name`.
    pub name: String,
    /// The answer to `version`.
    pub version: String,
    /// The rules until a controller changes them: `official` by default.
    pub rules: Rules,
    /// The limits on the player's time. A controller can add its own, but not lift these.
    pub time: TimeControl,
    /// Whether the player thinks on the opponent's time.
    pub ponder: bool,
}

impl Settings {
    /// The defaults, for an engine with this name and version.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let (name, version, time) = (name.into(), version.into(), TimeControl::default());
        Self { name, version, rules: Rules::Official, time, ponder: false }
    }
}

/// Answers GTP commands until `quit` or the end of the input; a listener then takes its next
/// client. It blocks, and must not be called from asynchronous code.
pub fn play(player: impl Player, endpoint: Endpoint, settings: &Settings) -> Result<(), Error> {
    let worker = &mut Worker::spawn(player).map_err(Error::Start)?;
    let lost = |error| tracing::warn!("cannot answer the controller: {error}");
    block_on(async {
        match endpoint.0 {
            Route::Stdio(link) => converse(link, worker, settings).await.map_err(Error::Output)?,
            Route::Connect(dialer) => {
                converse(dialer.dial().await?, worker, settings).await.unwrap_or_else(lost);
            }
            Route::Listen { address, idle_time } => {
                let mut lobby = Lobby::open(address, idle_time).await?;
                loop {
                    converse(lobby.next_client().await, worker, settings)
                        .await
                        .unwrap_or_else(lost);
                    drop(worker.new_game());
                }
            }
        }
        Ok(())
    })
}

async fn converse(link: Link, worker: &mut Worker, settings: &Settings) -> io::Result<()> {
    let (mut session, mut lines) = (Session::new(link, worker, settings), LineReader::default());
    loop {
        let arrival = session.link.read().await;
        if let Some(Arrival { bytes, at }) = &arrival {
            session.asked_at = session.asked_at.max(*at);
            lines.push(bytes);
        } else {
            lines.end_line();
        }
        while let Some(line) = lines.line().filter(|_| !session.has_quit) {
            session.answer(line).await?;
        }
        if session.has_quit || arrival.is_none() {
            return Ok(());
        }
    }
}

/// Why a command gets `?`.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("line too long: the limit is 1 MB")]
    TooLong,
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error("illegal move {}: {}", report::cells(*.0), .1)]
    Illegal(Move, IllegalMove),
    #[error("cannot undo")]
    Undo,
    #[error("cannot load file {}: {}", .0.display(), .1)]
    Load(PathBuf, LoadError),
    #[error("no move has been generated in this game")]
    NoSearch,
    #[error("the analysis failed")]
    Analysis,
    #[error("cannot read the CPU time: {0}")]
    Cputime(#[from] nix::Error),
}

struct Session<'a> {
    link: Link,
    worker: &'a mut Worker,
    settings: &'a Settings,
    board: Board,
    /// The controller's limits, as they stand when a game begins.
    imposed: Timer,
    time: BySide<Timekeeper>,
    /// The last position in which a move was generated, and the move.
    last_search: Option<(Position, Candidate)>,
    /// When the latest bytes came, or if they came early, when the search before them ended.
    asked_at: Instant,
    has_quit: bool,
}

impl<'a> Session<'a> {
    fn new(link: Link, worker: &'a mut Worker, settings: &'a Settings) -> Self {
        Self {
            asked_at: link.opened_at(),
            link,
            worker,
            settings,
            board: Board::new(settings.rules),
            imposed: Timer::default(),
            time: BySide([Timekeeper::new(settings.time, Timer::default()); 2]),
            last_search: None,
            has_quit: false,
        }
    }

    async fn answer(&mut self, Line { id, text }: Line) -> io::Result<()> {
        tracing::debug!("received {:?}", crate::excerpt(text.as_deref().unwrap_or("").as_bytes()));
        let request = text.ok_or(Refusal::TooLong).and_then(|text| Ok(text.parse()?));
        let ponders = self.settings.ponder && matches!(request, Ok(Request::Genmove(_)));
        let outcome = match request {
            Ok(request) => self.execute(request).await,
            Err(refusal) => Err(refusal),
        };
        // Pentobi's controller needs the space even before an empty text.
        let response = match outcome {
            Ok(text) => format!("={id} {text}\n\n"),
            Err(refusal) => format!("?{id} {}\n\n", refusal.to_string().replace('\n', " ")),
        };
        self.link.write(&response).await?;
        if ponders {
            self.worker.ponder(*self.board.position());
        }
        Ok(())
    }

    async fn execute(&mut self, request: Request) -> Result<String, Refusal> {
        match request {
            Request::ProtocolVersion => return Ok("2".to_owned()),
            Request::Name => return Ok(self.settings.name.clone()),
            Request::Version => return Ok(self.settings.version.clone()),
            Request::KnownCommand(is_known) => return Ok(is_known.to_string()),
            Request::ListCommands => return Ok(report::lines(command_names())),
            Request::Cputime => return cputime(),
            Request::ShowBoard => return Ok(report::board(&self.board.turn(None))),
            Request::FinalScore => return Ok(report::final_score(self.board.position())),
            Request::AllLegal(side) => return Ok(report::all_legal(&self.board.turn(Some(side)))),
            Request::Rules(None) => return Ok(self.rules().to_string()),
            Request::Genmove(side) => return self.genmove(side).await,
            Request::RegGenmove(side) => return Ok(report::cells(self.choose(Some(side)).await)),
            Request::GetValue => return self.last_value(),
            Request::MoveValues => return self.move_values().await,
            Request::Analyze { side, top } => {
                return Ok(report::analysis(&self.analyze(self.board.turn(side), top).await?));
            }
            Request::Ignored => {}
            Request::Quit => self.has_quit = true,
            Request::ClearBoard => self.begin(Board::new(self.rules())).await,
            Request::LoadSgf { path, before_move } => match self.load(&path, before_move) {
                Ok(board) => self.begin(board).await,
                Err(error) => return Err(Refusal::Load(path, error)),
            },
            Request::Play(side, mv) => self.play(side, mv)?,
            Request::Undo => {
                self.worker.stop();
                self.board.undo().then_some(()).ok_or(Refusal::Undo)?;
            }
            Request::Rules(Some(rules)) => {
                self.board.set_rules(rules);
                self.forget().await;
            }
            Request::SetRandomSeed(seed) => self.worker.set_seed(seed),
            Request::TimeSettings(timer) => {
                self.imposed = timer;
                self.time.0.iter_mut().for_each(|time| time.imposed = timer);
            }
            Request::TimeLeft { side, time, moves } => {
                self.time[side].imposed.set_left(time, moves);
            }
        }
        Ok(String::new())
    }

    fn rules(&self) -> Rules {
        self.board.position().rules()
    }

    async fn begin(&mut self, board: Board) {
        self.board = board;
        self.time = BySide([Timekeeper::new(self.settings.time, self.imposed); 2]);
        self.forget().await;
    }

    /// Waits for the player, so that the time it takes is not that of the first move.
    async fn forget(&mut self) {
        self.last_search = None;
        self.worker.new_game().await.unwrap_or_default();
    }

    fn load(&self, path: &Path, before_move: Option<usize>) -> Result<Board, LoadError> {
        if !self.link.is_local() {
            return Err(LoadError::Remote);
        }
        let mut board = Board::of_record(&load::first_game(path)?, before_move);
        board.set_rules(self.rules());
        Ok(board)
    }

    fn play(&mut self, side: Option<Side>, mv: Move) -> Result<(), Refusal> {
        self.worker.stop();
        self.board.play(side, mv).map_err(|rule| Refusal::Illegal(mv, rule))
    }

    async fn genmove(&mut self, side: Option<Side>) -> Result<String, Refusal> {
        let (mover, asked_at) = (self.board.turn(side).to_move(), self.asked_at);
        let mv = self.choose(side).await;
        self.time[mover].charge(asked_at.elapsed());
        self.play(side, mv).map(|()| report::cells(mv))
    }

    async fn choose(&mut self, side: Option<Side>) -> Move {
        let position = self.board.turn(side);
        let allowance = self.time[position.to_move()].allowance(self.asked_at);
        let chosen = self.worker.choose(position, allowance, hung_up(&mut self.link)).await;
        self.asked_at = Instant::now();
        self.last_search.insert((position, chosen)).1.mv
    }

    async fn analyze(&mut self, position: Position, top: usize) -> Result<Vec<Candidate>, Refusal> {
        let allowance = self.time[position.to_move()].allowance(self.asked_at);
        let found = self.worker.analyze(position, top, allowance, hung_up(&mut self.link)).await;
        self.asked_at = Instant::now();
        found.ok_or(Refusal::Analysis)
    }

    fn last_value(&self) -> Result<String, Refusal> {
        let (_, chosen) = self.last_search.as_ref().ok_or(Refusal::NoSearch)?;
        Ok(format!("{:.3}", report::value(chosen)))
    }

    /// Choosing a move values only the best one, so the others take a search of their own.
    async fn move_values(&mut self) -> Result<String, Refusal> {
        match self.last_search.clone().filter(|(_, chosen)| chosen.mv != Move::Pass) {
            None => Ok(String::new()),
            Some((position, chosen)) => {
                Ok(report::move_values(&chosen, &self.analyze(position, VALUED_MOVES).await?))
            }
        }
    }
}

/// Ready when a TCP peer has closed. Standard input may close with commands still to be done in
/// full, as when they come from a file.
async fn hung_up(link: &mut Link) {
    if link.is_stdio() { std::future::pending().await } else { link.watch(|_| false).await }
}

fn cputime() -> Result<String, Refusal> {
    let used = Duration::from(clock_gettime(ClockId::CLOCK_PROCESS_CPUTIME_ID)?);
    Ok(format!("{:.3}", used.as_secs_f64()))
}
