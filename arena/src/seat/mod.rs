//! A player at the board: a link, the protocol spoken over it, and perhaps a process.

mod child;
mod environment;
mod gpcc;
mod gtp;
mod launch;
mod standard_clock;

use std::time::Duration;

use kado_protocol::gpcc::Code;
use kado_rules::{Game, Rules};

use child::Child;
pub(crate) use gpcc::GpccPlayer;
use gtp::GtpPlayer;
pub(crate) use launch::Launcher;

use crate::clock::TimeControl;
use crate::fault::{Fault, Halt};
use crate::link::{Link, Stopwatch};
use crate::results::End;
use crate::sys::Exit;

/// In a check, how long the referee listens for an answer to the end of the game.
const SILENCE_TIME: Duration = Duration::from_millis(250);
/// In a check, how long a child then has to exit.
const CHECKED_EXIT_TIME: Duration = Duration::from_secs(2);
const STRAY_OUTPUT_ADVICE: &str = "debugging output belongs on standard error";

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
    pub link: Link,
    child: Option<Child>,
    dismissed: bool,
}

impl Seat {
    /// A client of the match server, whose hello has been read.
    pub fn client(player: GpccPlayer, link: Link) -> Self {
        Self::new(Player::Gpcc(player), link, None)
    }

    fn new(player: Player, link: Link, child: Option<Child>) -> Self {
        Self { player, link, child, dismissed: false }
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
        matches!(self.player, Player::Gtp(_)) && self.child.is_some()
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
        self.child.as_mut()?.process.take_cpu_time()
    }

    /// Tells the player that it is no longer needed. Errors are ignored: it may have gone.
    pub fn dismiss(&mut self) {
        if !std::mem::replace(&mut self.dismissed, true) {
            let _ = match &self.player {
                // `quit` would stop a listening engine for good.
                Player::Gtp(_) if self.child.is_none() => Ok(()),
                Player::Gtp(_) => GtpPlayer::quit(&mut self.link),
                Player::Gpcc(_) => GpccPlayer::end(&mut self.link),
            };
        }
    }

    /// Dismisses the player, and checks that it stays silent and exits with status 0.
    pub fn dismiss_and_verify(mut self) -> Result<(), Halt> {
        self.dismiss();
        let must_be_silent = matches!(self.player, Player::Gpcc(_));
        let reply = self.link.receive(&mut Stopwatch::new(SILENCE_TIME), |bytes| {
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
        // A client on a socket may rightly go on to look for its next game.
        let Some(mut child) = self.child.take_if(|_| !self.link.is_socket()) else { return Ok(()) };
        child.exits_within(CHECKED_EXIT_TIME, &mut self.link);
        let remains = child.process.end(Duration::ZERO);
        let cause = match remains.exit {
            Some(Exit::Status(0)) => return Ok(()),
            _ if self.link.interrupt().is_raised() => return Err(Halt::Interrupted),
            Some(exit) => format!("at the end of the game {exit}"),
            None => "it kept running after the end of the game, with its input closed".to_owned(),
        };
        Err(Fault { end: End::Crash, cause, stderr: remains.stderr }.into())
    }

    /// Ends a player that is at fault, and adds its exit status and standard error to the fault.
    pub fn forfeit(&mut self, fault: Fault) -> Halt {
        child::forfeit(fault, self.child.take().map(|child| child.process), self.link.interrupt())
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.dismiss();
        if let Some(child) = self.child.take() {
            child.let_go(&mut self.link);
        }
    }
}
