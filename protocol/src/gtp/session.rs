//! One controller's conversation.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use kado_rules::{BySide, IllegalMove, Move, Position, Rules, Side};

use super::arguments::RequestError;
use super::board::Board;
use super::files::{self, FileError};
use super::line::{Line, LineReader};
use super::parameters::{ParameterError, Parameters, USE_BOOK};
use super::request::{Request, command_names};
use super::{Settings, report};
use crate::clock::{Timekeeper, Timer};
use crate::transport::{Arrival, Link};
use crate::worker::Worker;
use crate::{Candidate, Error};

/// How many moves `move_values` lists beside the chosen one, at most.
const VALUED_MOVES: usize = 10;
/// How much of `selfplay` a kill may lose.
const SAVE_EVERY: Duration = Duration::from_secs(10);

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
    Load(PathBuf, FileError),
    #[error("cannot save file {}: {}", .0.display(), .1)]
    Save(PathBuf, FileError),
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    #[error("no move has been generated in this game")]
    NoSearch,
    #[error("the analysis failed")]
    Analysis,
    #[error("cannot read the CPU time: {0}")]
    Cputime(io::Error),
}

pub(super) struct Session<'a> {
    link: Link,
    worker: &'a mut Worker,
    settings: &'a Settings,
    board: Board,
    parameters: Parameters,
    /// The controller's limits, as they stand when a game begins.
    imposed: Timer,
    time: BySide<Timekeeper>,
    /// The last position in which a move was generated, and the move.
    last_search: Option<(Position, Candidate)>,
    /// When the latest bytes came, or if they came early, when the search before them ended.
    asked_at: Instant,
    /// Whether to ponder once the response is out.
    may_ponder: bool,
    has_quit: bool,
}

impl<'a> Session<'a> {
    /// A session in which the setup has been run.
    pub async fn open(
        link: Link,
        worker: &'a mut Worker,
        settings: &'a Settings,
    ) -> Result<Self, Error> {
        worker.use_book(settings.use_book);
        let mut session = Self {
            asked_at: link.opened_at(),
            link,
            worker,
            settings,
            board: Board::new(settings.rules),
            parameters: Parameters::new(settings.use_book),
            imposed: Timer::default(),
            time: BySide([Timekeeper::new(settings.time, Timer::default()); 2]),
            last_search: None,
            may_ponder: false,
            has_quit: false,
        };
        session.log_board();
        let mut setup = LineReader::of(&settings.setup);
        while let Some(Line { text, .. }) = setup.line() {
            let command = crate::excerpt(text.as_deref().unwrap_or_default().as_bytes());
            match session.respond(text).await {
                Ok(response) => tracing::info!("{command}: = {response}"),
                Err(refusal) => return Err(Error::Setup { command, cause: refusal.to_string() }),
            }
        }
        session.has_quit = false;
        Ok(session)
    }

    /// Answers the link until `quit`, or the end of its input.
    pub async fn converse(mut self) -> io::Result<()> {
        let mut lines = LineReader::default();
        while !self.has_quit {
            let Some(Arrival { bytes, at }) = self.link.read().await else {
                lines.end_line();
                return self.answer_all(&mut lines).await;
            };
            self.asked_at = self.asked_at.max(at);
            lines.push(&bytes);
            self.answer_all(&mut lines).await?;
        }
        Ok(())
    }

    pub async fn run_script(&mut self, script: &str) -> io::Result<()> {
        (self.has_quit, self.asked_at) = (false, Instant::now());
        self.answer_all(&mut LineReader::of(script)).await
    }

    async fn answer_all(&mut self, lines: &mut LineReader) -> io::Result<()> {
        while let Some(Line { id, text }) = lines.line().filter(|_| !self.has_quit) {
            // Pentobi's controller needs the space even before an empty text.
            let response = match self.respond(text).await {
                Ok(text) => format!("={id} {text}\n\n"),
                Err(refusal) => format!("?{id} {}\n\n", refusal.to_string().replace('\n', " ")),
            };
            self.link.write(&response).await?;
            if std::mem::take(&mut self.may_ponder) {
                self.worker.ponder(*self.board.position());
            }
        }
        Ok(())
    }

    async fn respond(&mut self, text: Option<String>) -> Result<String, Refusal> {
        tracing::debug!("received {:?}", crate::excerpt(text.as_deref().unwrap_or("").as_bytes()));
        let request = text.ok_or(Refusal::TooLong)?.parse()?;
        self.may_ponder = self.settings.ponder && matches!(request, Request::Genmove(_));
        let before = *self.board.position();
        let response = self.execute(request).await;
        if *self.board.position() != before {
            self.log_board();
        }
        response
    }

    async fn execute(&mut self, request: Request) -> Result<String, Refusal> {
        match request {
            Request::ProtocolVersion => return Ok("2".to_owned()),
            Request::Name => return Ok(self.settings.name.clone()),
            Request::Version => return Ok(self.settings.version.clone()),
            Request::KnownCommand(is_known) => return Ok(is_known.to_string()),
            Request::ListCommands => return Ok(report::lines(command_names())),
            Request::Cputime => return cputime(),
            Request::ShowBoard => {
                return Ok(report::board(&self.board.turn(None), self.settings.colour));
            }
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
            Request::MoveInfo(placement) => return Ok(report::move_info(placement)),
            Request::ListParameters(group) => return Ok(self.parameters.list(group)),
            Request::SetParameter { group, name, value } => {
                self.parameters.set(group, &name, value)?;
                if name == USE_BOOK {
                    self.worker.use_book(value > 0.0);
                }
            }
            Request::SaveSgf(path) => {
                self.save(&path).map_err(|error| Refusal::Save(path, error))?;
            }
            Request::SelfPlay { games, path } => {
                self.self_play(games, &path).await.map_err(|error| Refusal::Save(path, error))?;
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

    fn log_board(&self) {
        if self.settings.log_board {
            // The log would spell out colour codes.
            tracing::info!("{}", report::board(&self.board.turn(None), false));
        }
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

    fn load(&self, path: &Path, before_move: Option<usize>) -> Result<Board, FileError> {
        let mut board = Board::of_record(files::load(&self.link, path, before_move)?);
        board.set_rules(self.rules());
        Ok(board)
    }

    fn save(&self, path: &Path) -> Result<(), FileError> {
        files::check_writable(&self.link, path)?;
        Ok((self.settings.write_file)(path, &self.board.record()?.to_sgf())?)
    }

    /// Plays games beside the board. The file is written at the start, so that a bad name costs no
    /// time, and then now and again.
    async fn self_play(&mut self, games: usize, path: &Path) -> Result<(), FileError> {
        files::check_writable(&self.link, path)?;
        let (mut text, mut saved_at) = (String::new(), Instant::now());
        (self.settings.write_file)(path, &text)?;
        for _ in 0..games {
            self.forget().await;
            text += &self.play_alone().await?.record()?.to_sgf().replace('\n', "");
            text.push('\n');
            if self.link.has_hung_up() {
                break;
            } else if saved_at.elapsed() >= SAVE_EVERY {
                (self.settings.write_file)(path, &text)?;
                saved_at = Instant::now();
            }
        }
        self.asked_at = Instant::now();
        Ok((self.settings.write_file)(path, &text)?)
    }

    async fn play_alone(&mut self) -> Result<Board, IllegalMove> {
        let mut board = Board::new(self.rules());
        let mut time = BySide([Timekeeper::new(self.settings.time, self.imposed); 2]);
        while !board.position().is_finished() {
            let (position, asked_at) = (board.turn(None), Instant::now());
            let allowance = time[position.to_move()].allowance(asked_at);
            let chosen = self.worker.choose(position, allowance, hung_up(&mut self.link)).await;
            time[position.to_move()].charge(asked_at.elapsed());
            board.play(None, chosen.mv)?;
        }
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
    let used = ProcessTime::try_now().map_err(Refusal::Cputime)?.as_duration();
    Ok(format!("{:.3}", used.as_secs_f64()))
}
