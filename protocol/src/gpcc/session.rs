//! Playing by the match protocol: the I/O around the client's state machine.

use std::io;
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use kado_rules::{BySide, Move, Rules, codes};

use super::client::{Client, Step};
use super::played::{PlayedGame, Turns};
use super::result::conclude;
use super::{Dialect, HostError, Team};
use crate::clock::{Timekeeper, Timer};
use crate::player_thread::PlayerThread;
use crate::transport::{Arrival, Dialer, Link, Lobby, Route, block_on};
use crate::{Endpoint, Error, Player, TimeControl};

/// The contest host's limit on a move, and the least that it can be set to.
const HOST_LIMIT: Duration = Duration::from_secs(1);
/// How much sooner than its limit a host may give up, by rounding.
const HOST_ROUNDING: Duration = Duration::from_millis(10);

/// How to play by the match protocol.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The host's dialect: 2014 by default.
    pub dialect: Dialect,
    /// The id that answers the hello.
    pub team: Team,
    /// The rules that the host applies: `icfpt` by default.
    pub rules: Rules,
    /// How many games to play. By default one when connecting, and otherwise as many as come.
    pub games: Option<NonZeroU64>,
    /// The limits on the player's time, since no message carries any.
    pub time: TimeControl,
    /// Whether the player thinks on the opponent's time.
    pub ponder: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            team: Team::KADO,
            rules: Rules::Icfpt,
            games: None,
            time: TimeControl::default(),
            ponder: false,
        }
    }
}

/// Plays by the match protocol until the games are over, or standard input closes. It blocks, and
/// must not be called from asynchronous code.
pub fn play(player: impl Player, endpoint: Endpoint, settings: &Settings) -> Result<(), Error> {
    play_and_report(player, endpoint, settings, |_| {})
}

/// Like [`play`], and gives `report` the game after each of the player's moves, and at its end.
pub fn play_and_report(
    player: impl Player,
    endpoint: Endpoint,
    settings: &Settings,
    mut report: impl FnMut(PlayedGame),
) -> Result<(), Error> {
    let player = PlayerThread::spawn(player).map_err(Error::Start)?;
    let seat = &mut Seat { player, settings, report: &mut report };
    block_on(async {
        match endpoint.0 {
            Route::Stdio(link) => on_stdio(link, seat).await,
            Route::Connect(dialer) => as_client(&dialer, seat).await,
            Route::Listen { address, idle_time } => {
                as_server(Lobby::open(address, idle_time).await?, seat).await;
                Ok(())
            }
        }
    })
}

/// What lasts from one connection to the next.
struct Seat<'a> {
    player: PlayerThread,
    settings: &'a Settings,
    report: &'a mut dyn FnMut(PlayedGame),
}

async fn on_stdio(link: Link, seat: &mut Seat<'_>) -> Result<(), Error> {
    let games = seat.settings.games.map_or(u64::MAX, NonZeroU64::get);
    let mut session = Session::new(link, seat);
    for _ in 0..games {
        match session.game().await? {
            Ending::Over => {}
            Ending::OverAndClosed | Ending::CutOff | Ending::NoGame => break,
            Ending::Unwritable(error) => return Err(Error::Output(error)),
        }
    }
    Ok(())
}

async fn as_client(dialer: &Dialer, seat: &mut Seat<'_>) -> Result<(), Error> {
    let (games, mut cut_off) = (seat.settings.games.map_or(1, NonZeroU64::get), 0);
    for _ in 0..games {
        let ending = Session::new(dialer.dial().await?, seat).game().await?;
        cut_off += u64::from(matches!(ending, Ending::CutOff | Ending::Unwritable(_)));
    }
    if cut_off == 0 { Ok(()) } else { Err(Error::CutOff { cut_off, games }) }
}

async fn as_server(mut lobby: Lobby, seat: &mut Seat<'_>) {
    let mut played = 0;
    while seat.settings.games.is_none_or(|games| played < games.get()) {
        match Session::new(lobby.next_client().await, seat).game().await {
            Ok(Ending::Over | Ending::OverAndClosed) => played += 1,
            Ok(Ending::NoGame) => {}
            Ok(Ending::CutOff) => tracing::warn!("the host left before the end of the game"),
            Ok(Ending::Unwritable(error)) => tracing::warn!("cannot answer the host: {error}"),
            Err(error) => tracing::warn!("dropping the host: {error}"),
        }
    }
}

enum Ending {
    /// The host sent `9`.
    Over,
    /// The host closed once the game was finished.
    OverAndClosed,
    /// The host closed in the middle of a game.
    CutOff,
    /// The host closed between games.
    NoGame,
    Unwritable(io::Error),
}

struct Session<'a, 'b> {
    link: Link,
    client: Client,
    seat: &'a mut Seat<'b>,
    /// When the latest bytes came, or if they came early, when the move before them was sent.
    asked_at: Instant,
    answered_at: Instant,
    /// Whether the host may have stopped waiting before the last answer reached it.
    was_late: bool,
    turns: Turns,
}

impl<'a, 'b> Session<'a, 'b> {
    fn new(link: Link, seat: &'a mut Seat<'b>) -> Self {
        let client = Client::new(seat.settings.dialect, seat.settings.rules);
        let asked_at = link.opened_at();
        Self {
            link,
            client,
            seat,
            asked_at,
            answered_at: asked_at,
            was_late: false,
            turns: Turns::default(),
        }
    }

    /// Plays one game, and leaves the player ready for the next.
    async fn game(&mut self) -> Result<Ending, HostError> {
        self.turns = Turns::default();
        let ending = self.converse().await;
        drop(self.seat.player.new_game());
        let is_over = matches!(ending, Ok(Ending::Over | Ending::OverAndClosed));
        if let Some(mut played) = self.turns.played(self.client.game(), true) {
            if is_over {
                let late = [self.was_late, self.opponent_was_late()];
                let late = BySide::from_fn(|side| late[usize::from(side != played.side)]);
                played.result = conclude(&mut played.game, played.side, late);
                played.times.resize(played.game.moves().len(), Duration::ZERO);
                log_game(&played);
            }
            (self.seat.report)(played);
        }
        // The other dialect's longest message can look like an end with something after it.
        if is_over && !self.link.is_stdio() {
            self.client.step()?;
        }
        ending
    }

    async fn converse(&mut self) -> Result<Ending, HostError> {
        let mut time = Timekeeper::new(self.seat.settings.time, Timer::default());
        loop {
            let answered = match self.client.step()? {
                Some(Step::End) => return Ok(Ending::Over),
                Some(Step::Greet) => self.send(format!("1{}", self.seat.settings.team)).await,
                Some(Step::Move) => self.make_move(&mut time).await,
                None => {
                    let Some(Arrival { bytes, at }) = self.link.read().await else {
                        return Ok(self.ending_on_close());
                    };
                    tracing::debug!("received {:?}", crate::excerpt(&bytes));
                    self.asked_at = self.asked_at.max(at);
                    self.client.push(&bytes);
                    continue;
                }
            };
            match answered {
                Ok(()) => {}
                Err(_) if self.client.position().is_finished() => return Ok(Ending::OverAndClosed),
                Err(error) => return Ok(Ending::Unwritable(error)),
            }
        }
    }

    fn ending_on_close(&mut self) -> Ending {
        let cut_short = self.client.close().inspect_err(|error| tracing::warn!("{error}")).is_err();
        match (self.client.is_in_game(), self.client.position().is_finished()) {
            (true, true) => Ending::OverAndClosed,
            (false, _) if !cut_short => Ending::NoGame,
            _ => Ending::CutOff,
        }
    }

    async fn make_move(&mut self, time: &mut Timekeeper) -> io::Result<()> {
        let position = *self.client.position();
        // A `9` right after the prompt means that the host has stopped waiting.
        let mut next = self.client.pending().first().copied();
        // A host asks for closing passes too. They are no moves of the game, so the position may
        // still have the opponent to move.
        let mv = if position.is_finished() {
            Move::Pass
        } else {
            let hurry = self.link.watch(|bytes| {
                next = next.or(bytes.trim_ascii_start().first().copied());
                next == Some(b'9')
            });
            self.seat.player.choose(position, time.allowance(self.asked_at), hurry).await.mv
        };
        let sent = self.send(mv.to_string()).await;
        let spent = self.asked_at.elapsed();
        time.charge(spent);
        let limit = self.seat.settings.time.move_time.unwrap_or(HOST_LIMIT);
        self.was_late = next == Some(b'9') || spent > limit || sent.is_err();
        if !position.is_finished() {
            self.turns.add(position.to_move(), self.asked_at - self.answered_at, spent);
        }
        self.answered_at = Instant::now();
        self.asked_at = self.answered_at;
        self.client.played(mv);
        if self.seat.settings.ponder {
            self.seat.player.ponder(*self.client.position());
        }
        if let Some(played) = self.turns.played(self.client.game(), false) {
            (self.seat.report)(played);
        }
        sent
    }

    /// Whether the host was silent for a whole move's time before it ended the game. The player's own
    /// limit may be far below the host's.
    fn opponent_was_late(&self) -> bool {
        let limit = self.seat.settings.time.move_time.unwrap_or_default().max(HOST_LIMIT);
        self.asked_at - self.answered_at + HOST_ROUNDING >= limit
    }

    async fn send(&mut self, mut answer: String) -> io::Result<()> {
        if self.link.is_stdio() {
            answer.push('\n');
        }
        self.link.write(&answer).await
    }
}

fn log_game(PlayedGame { game, result, .. }: &PlayedGame) {
    let moves = codes(game.moves());
    let result = match result.map(|result| result.score.0) {
        Some([first, second]) => format!("at {first} to {second}"),
        None => "with a result that the host did not tell".to_owned(),
    };
    let rules = game.position().rules();
    tracing::info!("game over under {rules} rules, {result}: {}", moves.join(" "));
}
