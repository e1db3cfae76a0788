//! Playing by the match protocol: the I/O around the client's state machine.

use std::io;
use std::num::NonZeroU64;
use std::time::Instant;

use kado_rules::{Move, Rules, Side};

use super::client::{Client, Step};
use super::{Dialect, HostError, Team};
use crate::clock::{Timekeeper, Timer};
use crate::transport::{Arrival, Dialer, Link, Lobby, Route, block_on};
use crate::worker::Worker;
use crate::{Endpoint, Error, Player, TimeControl};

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
    let worker = &mut Worker::spawn(player).map_err(Error::Start)?;
    block_on(async {
        match endpoint.0 {
            Route::Stdio(link) => on_stdio(link, worker, settings).await,
            Route::Connect(dialer) => as_client(&dialer, worker, settings).await,
            Route::Listen { address, idle_time } => {
                as_server(Lobby::open(address, idle_time).await?, worker, settings).await;
                Ok(())
            }
        }
    })
}

async fn on_stdio(link: Link, worker: &mut Worker, settings: &Settings) -> Result<(), Error> {
    let mut session = Session::new(link, worker, settings);
    for _ in 0..settings.games.map_or(u64::MAX, NonZeroU64::get) {
        match session.game().await? {
            Ending::Over => {}
            Ending::CutOff | Ending::NoGame => break,
            Ending::Unwritable(error) => return Err(Error::Output(error)),
        }
    }
    Ok(())
}

async fn as_client(dialer: &Dialer, worker: &mut Worker, settings: &Settings) -> Result<(), Error> {
    let (games, mut cut_off) = (settings.games.map_or(1, NonZeroU64::get), 0);
    for _ in 0..games {
        let ending = Session::new(dialer.dial().await?, worker, settings).game().await?;
        cut_off += u64::from(matches!(ending, Ending::CutOff | Ending::Unwritable(_)));
    }
    if cut_off == 0 { Ok(()) } else { Err(Error::CutOff { cut_off, games }) }
}

async fn as_server(mut lobby: Lobby, worker: &mut Worker, settings: &Settings) {
    let mut played = 0;
    while settings.games.is_none_or(|games| played < games.get()) {
        match Session::new(lobby.next_client().await, worker, settings).game().await {
            Ok(Ending::Over) => played += 1,
            Ok(Ending::NoGame) => {}
            Ok(Ending::CutOff) => tracing::warn!("the host left before the end of the game"),
            Ok(Ending::Unwritable(error)) => tracing::warn!("cannot answer the host: {error}"),
            Err(error) => tracing::warn!("dropping the host: {error}"),
        }
    }
}

enum Ending {
    /// The host sent `9`, or closed once the game was finished.
    Over,
    /// The host closed in the middle of a game.
    CutOff,
    /// The host closed between games.
    NoGame,
    Unwritable(io::Error),
}

struct Session<'a> {
    link: Link,
    client: Client,
    worker: &'a mut Worker,
    settings: &'a Settings,
    /// When the latest bytes came, or if they came early, when the move before them was sent.
    asked_at: Instant,
}

impl<'a> Session<'a> {
    fn new(link: Link, worker: &'a mut Worker, settings: &'a Settings) -> Self {
        let client = Client::new(settings.dialect, settings.rules);
        let asked_at = link.opened_at();
        Self { link, client, worker, settings, asked_at }
    }

    /// Plays one game, and leaves the player ready for the next.
    async fn game(&mut self) -> Result<Ending, HostError> {
        let ending = self.converse().await;
        drop(self.worker.new_game());
        if matches!(ending, Ok(Ending::Over)) {
            self.log_game();
            // The other dialect's longest message can look like an end with something after it.
            if !self.link.is_stdio() {
                self.client.step()?;
            }
        }
        ending
    }

    async fn converse(&mut self) -> Result<Ending, HostError> {
        let mut time = Timekeeper::new(self.settings.time, Timer::default());
        loop {
            let answered = match self.client.step()? {
                Some(Step::End) => return Ok(Ending::Over),
                Some(Step::Greet) => self.send(format!("1{}", self.settings.team)).await,
                Some(Step::Move) => self.make_move(&mut time).await,
                None => {
                    let Some(Arrival { bytes, at }) = self.link.read().await else {
                        return self.client.close().map(|()| self.ending_on_close());
                    };
                    tracing::debug!("received {:?}", crate::excerpt(&bytes));
                    self.asked_at = self.asked_at.max(at);
                    self.client.push(&bytes);
                    continue;
                }
            };
            if let Err(error) = answered {
                return Ok(Ending::Unwritable(error));
            }
        }
    }

    fn ending_on_close(&self) -> Ending {
        match (self.client.is_in_game(), self.client.position().is_finished()) {
            (false, _) => Ending::NoGame,
            (true, false) => Ending::CutOff,
            (true, true) => Ending::Over,
        }
    }

    async fn make_move(&mut self, time: &mut Timekeeper) -> io::Result<()> {
        let position = *self.client.position();
        // A `9` right after the prompt means that the host has stopped waiting.
        let mut next = self.client.pending().first().copied();
        let hurry = self.link.watch(|bytes| {
            next = next.or(bytes.trim_ascii_start().first().copied());
            next == Some(b'9')
        });
        let mv = self.worker.choose(position, time.allowance(self.asked_at), hurry).await.mv;
        self.send(mv.to_string()).await?;
        time.charge(self.asked_at.elapsed());
        self.asked_at = Instant::now();
        self.client.played(mv);
        if self.settings.ponder {
            self.worker.ponder(*self.client.position());
        }
        Ok(())
    }

    async fn send(&mut self, mut answer: String) -> io::Result<()> {
        if self.link.is_stdio() {
            answer.push('\n');
        }
        self.link.write(&answer).await
    }

    /// The host never relays the move that ends the game, so this may be a move short.
    fn log_game(&self) {
        let moves: Vec<String> = self.client.game().moves().iter().map(Move::to_string).collect();
        let [first, second] = Side::BOTH.map(|side| self.client.position().score(side));
        tracing::info!(
            "game over under {} rules, at {first} to {second} as far as the host told: {}",
            self.settings.rules,
            moves.join(" ")
        );
    }
}
