//! A player at the board: a link, the protocol spoken over it, and perhaps a process.

mod gpcc;
mod gtp;
mod launch;

use std::time::Duration;

use kado_protocol::gpcc::Code;
use kado_rules::{Game, Rules};

pub(crate) use gpcc::GpccPlayer;
use gtp::GtpPlayer;
pub(crate) use launch::Launcher;

use crate::Interrupt;
use crate::clock::TimeControl;
use crate::fault::{Fault, Halt};
use crate::link::{Link, Stopwatch};
use crate::results::End;
use crate::sys::{Exit, Process};

/// How long a player that was told to leave has to do so.
const LEAVING_TIME: Duration = Duration::from_millis(250);
/// The same in a check, where staying is a fault.
const EXIT_TIME: Duration = Duration::from_secs(2);
/// How long a player that closed its output has to show how it ended.
const DYING_TIME: Duration = Duration::from_millis(500);
/// How long the referee waits for an interrupt before it counts a crash. A scheduler stops a job by
/// signalling all its processes in any order, so an engine may die just before the referee is told.
const CRASH_DELAY: Duration = Duration::from_millis(100);
/// The same, for an engine that was killed by one of the signals that schedulers send.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// What a player is told before a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameSetup {
    pub rules: Rules,
    pub clock: TimeControl,
    pub seed: u32,
}

/// The state of the game when a player is asked to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn<'a> {
    pub game: &'a Game,
    /// The game's moves, as their players spelled them.
    pub codes: &'a [Code],
    /// How many of them the referee chose.
    pub opening: usize,
    /// What is left of the player's time for the game.
    pub remaining: Option<Duration>,
}

#[derive(Debug)]
enum Player {
    Gtp(GtpPlayer),
    Gpcc(GpccPlayer),
}

/// A player that has greeted the referee. Dropping it says goodbye, and ends its process.
#[derive(Debug)]
pub(crate) struct Seat {
    player: Player,
    /// Declared before `process`, so that the player sees its input close before it is waited for.
    pub link: Link,
    process: Leaving,
    dismissed: bool,
}

/// A process that is given a moment to exit before it is ended.
#[derive(Debug)]
struct Leaving(Option<Process>);

impl Seat {
    /// A client of the match server, whose hello has been read.
    pub fn client(player: GpccPlayer, link: Link) -> Self {
        Self::new(Player::Gpcc(player), link, None)
    }

    fn new(player: Player, link: Link, process: Option<Process>) -> Self {
        Self { player, link, process: Leaving(process), dismissed: false }
    }

    /// Asks for a move. The caller checks that it is legal.
    pub fn answer(&mut self, turn: Turn<'_>, watch: &mut Stopwatch) -> Result<Code, Halt> {
        match &mut self.player {
            Player::Gtp(player) => player.answer(&mut self.link, turn, watch).map(Code::from),
            Player::Gpcc(player) => player.answer(&mut self.link, turn, watch),
        }
    }

    /// Whether it is asked for a move even when it cannot place.
    pub fn is_asked_when_blocked(&self) -> bool {
        matches!(self.player, Player::Gpcc(_))
    }

    /// Whether it can play another game. The match protocol ends with its game, and a program that
    /// listens may have other opponents waiting.
    pub fn can_stay(&self) -> bool {
        matches!(self.player, Player::Gtp(_)) && self.process.0.is_some()
    }

    /// What it has sent that no answer has used.
    pub fn unread(&self) -> &[u8] {
        match &self.player {
            Player::Gtp(player) => player.unread(),
            Player::Gpcc(player) => player.unread(),
        }
    }

    /// The CPU time that it has used since the last call, if it is a child process.
    pub fn take_cpu_time(&mut self) -> Option<Duration> {
        self.process.0.as_mut()?.take_cpu_time()
    }

    /// Tells the player that it is no longer needed. Errors are ignored: it may have gone.
    pub fn dismiss(&mut self) {
        if !std::mem::replace(&mut self.dismissed, true) {
            let _ = match &self.player {
                // `quit` would stop a listening engine for good.
                Player::Gtp(_) if self.process.0.is_none() => Ok(()),
                Player::Gtp(_) => GtpPlayer::quit(&mut self.link),
                Player::Gpcc(_) => GpccPlayer::end(&mut self.link),
            };
        }
    }

    /// Dismisses the player, and checks that it stays silent and exits with status 0.
    pub fn dismiss_and_verify(mut self) -> Result<(), Halt> {
        self.dismiss();
        let must_be_silent = matches!(self.player, Player::Gpcc(_));
        let reply = self.link.receive(&mut Stopwatch::new(LEAVING_TIME), |bytes| {
            if must_be_silent && !bytes.trim_ascii().is_empty() {
                return Err(Fault::illegal("it answered the 9 that ends the game"));
            }
            Ok(None::<()>)
        });
        match reply {
            Err(Halt::Fault(fault)) if fault.end == End::Illegal => return Err(self.forfeit(fault)),
            Err(Halt::Interrupted) => return Err(Halt::Interrupted),
            _ => {}
        }
        // A client may rightly go on to look for its next game.
        let process = self.process.0.take().filter(|_| !self.link.is_socket());
        drop(self);
        let Some(remains) = process.map(|process| process.end(EXIT_TIME)) else { return Ok(()) };
        let cause = match remains.exit {
            Some(Exit::Status(0)) => return Ok(()),
            Some(exit) => format!("at the end of the game {exit}"),
            None => "it kept running after the end of the game, with its input closed".to_owned(),
        };
        Err(Fault { end: End::Crash, cause, stderr: remains.stderr }.into())
    }

    /// Ends a player that is at fault, and adds its exit status and standard error to the fault.
    pub fn forfeit(&mut self, fault: Fault) -> Halt {
        forfeit(fault, self.process.0.take(), self.link.interrupt())
    }
}

fn forfeit(mut fault: Fault, process: Option<Process>, interrupt: &Interrupt) -> Halt {
    let crashed = fault.end == End::Crash;
    let mut delay = if crashed { CRASH_DELAY } else { Duration::ZERO };
    if let Some(process) = process {
        let remains = process.end(if crashed { DYING_TIME } else { Duration::ZERO });
        fault.stderr = remains.stderr;
        if let Some(exit) = remains.exit.filter(|_| crashed) {
            fault.cause = exit.to_string();
            delay = if exit.was_asked_for() { SIGNAL_DELAY } else { delay };
        }
    }
    if interrupt.comes_within(delay) { Halt::Interrupted } else { fault.into() }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.dismiss();
    }
}

impl Drop for Leaving {
    fn drop(&mut self) {
        if let Some(process) = &mut self.0 {
            process.exits_within(LEAVING_TIME);
        }
    }
}
