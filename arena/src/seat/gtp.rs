//! The controller's end of GTP.

use std::collections::HashSet;
use std::fmt::Display;
use std::time::Duration;

use kado_protocol::gtp::{Command, GeneratedMove, Response, ResponseError, ResponseReader};
use kado_rules::{Move, Side, Start, Symmetry};

use super::{GameSetup, STRAY_OUTPUT_ADVICE, Turn, standard_clock};
use crate::clock::TimeControl;
use crate::fault::{Fault, Halt};
use crate::link::{Link, Stopwatch};
use crate::results::End;

/// The longest part of an engine's own words that a cause quotes, in characters.
const QUOTED: usize = 100;

#[derive(Debug)]
pub(super) struct GtpPlayer {
    responses: ResponseReader,
    listed: HashSet<String>,
    /// How many of the game's moves the engine knows of.
    known: usize,
    /// The time that it has to take in the moves of an opening.
    setup_time: Duration,
    /// The limit on each move, if it has to be told through the standard clock.
    move_time: Option<Duration>,
}

impl GtpPlayer {
    /// Learns which commands the engine has. One that won't say gets only the essential ones.
    pub fn greet(
        link: &mut Link,
        watch: &mut Stopwatch,
        setup_time: Duration,
    ) -> Result<Self, Halt> {
        let responses = ResponseReader::default();
        let mut player =
            Self { responses, listed: HashSet::new(), known: 0, setup_time, move_time: None };
        let list = player.ask(link, watch, Command::ListCommands)?;
        if list.success {
            player.listed = list.text.split_whitespace().map(str::to_owned).collect();
        }
        Ok(player)
    }

    pub fn takes_seeds(&self) -> bool {
        self.lists(Command::SetRandomSeed(0))
    }

    pub fn has_only_standard_clock(&self) -> bool {
        self.listed.contains("time_settings") && !self.listed.contains("kado-time_settings")
    }

    pub fn unread(&self) -> &[u8] {
        self.responses.pending().trim_ascii()
    }

    /// Sets up a game. An engine may refuse the clock and the seed, but not the game or its rules.
    pub fn new_game(
        &mut self,
        link: &mut Link,
        watch: &mut Stopwatch,
        setup: GameSetup,
    ) -> Result<(), Halt> {
        self.known = 0;
        for command in [Command::SetGame, Command::Rules(setup.rules), Command::ClearBoard] {
            if self.lists(command) || command == Command::ClearBoard {
                self.require(link, watch, command)?;
            }
        }
        let TimeControl { move_time, game_time, increment } = setup.clock;
        let clock = Command::TimeSettings { move_time, game_time, increment };
        self.move_time = move_time.filter(|_| !self.lists(clock));
        if setup.clock.is_timed() && self.lists(clock) {
            self.ask(link, watch, clock)?;
        } else if let Some(settings) = standard_clock::settings(setup.clock)
            && self.has_only_standard_clock()
        {
            self.ask(link, watch, format!("time_settings {settings}"))?;
        }
        if self.takes_seeds() {
            self.ask(link, watch, Command::SetRandomSeed(setup.seed.into()))?;
        }
        Ok(())
    }

    /// Relays the placements that the engine has not seen, and asks for its own. Relaying is on its
    /// clock, except for the opening: otherwise it could think for free before it answers `play`.
    pub fn answer(
        &mut self,
        link: &mut Link,
        turn: Turn<'_>,
        watch: &mut Stopwatch,
    ) -> Result<Move, Halt> {
        // GTP's first mover always covers e10, so the engine sees any other game upside down.
        let view = match turn.game.initial().start(Side::First) {
            Start::TopLeft => Symmetry::IDENTITY,
            Start::BottomRight => Symmetry::HALF_TURN,
        };
        let mut opening_watch = Stopwatch::new(self.setup_time);
        for (ply, mv) in turn.game.moves().iter().enumerate().skip(self.known) {
            if let Some(placement) = view.apply(*mv).placement() {
                let watch = if ply < turn.opening { &mut opening_watch } else { &mut *watch };
                self.require(link, watch, Command::Play(Side::BOTH[ply % 2], placement))?;
            }
        }
        let side = Side::BOTH[turn.codes.len() % 2];
        self.tell_time_left(link, watch, side, turn)?;
        let answer = self.require(link, watch, Command::Genmove(side))?;
        self.known = turn.game.moves().len() + 1;
        match answer.parse() {
            Ok(GeneratedMove::Move(mv)) => Ok(view.apply(mv)),
            Ok(GeneratedMove::Resign) => Err(Fault::new(End::Resign, "it resigned").into()),
            Err(why) => Err(Fault::illegal(format!("its answer is not a move: {why}")).into()),
        }
    }

    pub fn quit(link: &mut Link) -> Result<(), Fault> {
        link.send(&format!("{}\n", Command::Quit))
    }

    fn tell_time_left(
        &mut self,
        link: &mut Link,
        watch: &mut Stopwatch,
        side: Side,
        turn: Turn<'_>,
    ) -> Result<(), Halt> {
        let exact = Command::TimeLeft(side, turn.remaining.unwrap_or_default());
        let pieces = turn.game.position().hand(side).len();
        if self.lists(exact) {
            if turn.remaining.is_some() {
                self.ask(link, watch, exact)?;
            }
        } else if self.listed.contains("time_left")
            && let Some(left) = standard_clock::left(self.move_time, turn.remaining, pieces)
        {
            let colour = if side == Side::First { 'b' } else { 'w' };
            self.ask(link, watch, format!("time_left {colour} {left}"))?;
        }
        Ok(())
    }

    fn lists(&self, command: Command) -> bool {
        self.listed.contains(command.name())
    }

    /// Sends a command that must succeed.
    fn require(
        &mut self,
        link: &mut Link,
        watch: &mut Stopwatch,
        command: Command,
    ) -> Result<String, Halt> {
        let Response { success, text } = self.ask(link, watch, command)?;
        if success {
            return Ok(text);
        }
        let quoted: String = text.chars().take(QUOTED).collect();
        Err(Fault::illegal(format!("it refused \"{command}\" with {quoted:?}")).into())
    }

    fn ask(
        &mut self,
        link: &mut Link,
        watch: &mut Stopwatch,
        command: impl Display,
    ) -> Result<Response, Halt> {
        link.send(&format!("{command}\n"))?;
        link.receive(watch, |bytes| {
            self.responses.push(bytes);
            self.responses.response().map_err(|why| match why {
                ResponseError::NoStatus(_) => {
                    Fault::illegal(format!("{why}; {STRAY_OUTPUT_ADVICE}"))
                }
                _ => Fault::illegal(why.to_string()),
            })
        })
    }
}
