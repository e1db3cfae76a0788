//! The dialogue of `kado play`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use kado_engine::{Engine, Limits, Stop};
use kado_rules::{Move, Piece, Placement};
use kado_view::pieces;

use super::order::{HELP, Order};
use super::{Table, keep};
use crate::commands::study::terminal::{self, signed};
use crate::common::output;
use crate::common::thinking::ThinkingArgs;

const HINT_TIME: Duration = Duration::from_millis(200);
/// How many of a piece's legal placements are listed.
const LISTED_FITS: usize = 60;

pub struct Session {
    pub table: Table,
    pub engine: Engine,
    pub thinking: ThinkingArgs,
    pub path: PathBuf,
}

impl Session {
    /// Plays until the game ends, the person quits or the input ends.
    pub fn run(&mut self) -> anyhow::Result<()> {
        // A game that is resumed after its end may still be taken back.
        if self.table.position().is_finished() && self.persons_turn()?.is_break() {
            return Ok(());
        }
        while !self.table.position().is_finished() {
            let side = self.table.position().to_move();
            if !self.table.position().can_place(side) {
                self.table.play(Move::Pass, Duration::ZERO)?;
                self.save()?;
                output::line(format_args!("{side} is blocked, and passes"))?;
            } else if self.table.is_kados_turn() {
                self.kados_turn()?;
            } else if self.persons_turn()?.is_break() {
                return Ok(());
            }
        }
        self.draw()
    }

    fn kados_turn(&mut self) -> anyhow::Result<()> {
        let limits = match self.table.clock() {
            Some(clock) => Limits { clock: Some(clock), ..self.thinking.given_limits() },
            None => self.thinking.limits(),
        };
        let choice =
            self.engine.choose(self.table.position(), &limits, Instant::now(), &Stop::new());
        self.table.play(choice.mv, choice.time)?;
        self.save()?;
        let expects = signed(choice.margin, choice.proven);
        let proven = if choice.proven { ", proven" } else { "" };
        output::line(format_args!(
            "Kado plays {} and expects {expects}{proven}",
            both_ways(choice.mv)
        ))
    }

    /// Takes orders until one changes the game.
    fn persons_turn(&mut self) -> anyhow::Result<ControlFlow<()>> {
        self.draw()?;
        let asked_at = Instant::now();
        while let Some(line) = self.ask()? {
            let reply = match Order::parse(&line) {
                _ if line.is_empty() => continue,
                Ok(Order::Quit) => break,
                Ok(order) => self.obey(order, asked_at.elapsed()),
                Err(error) => ControlFlow::Continue(format!("{error}. Try again, or type help.")),
            };
            let (ControlFlow::Break(text) | ControlFlow::Continue(text)) = &reply;
            self.save()?;
            output::line(text)?;
            if reply.is_break() {
                return Ok(ControlFlow::Continue(()));
            }
        }
        Ok(ControlFlow::Break(()))
    }

    /// Gives what to tell the person, as a `Break` if the game has changed.
    fn obey(&mut self, order: Order, spent: Duration) -> ControlFlow<String, String> {
        let position = *self.table.position();
        let side = position.to_move();
        ControlFlow::Continue(match order {
            Order::Play(mv) => match self.table.play(mv, spent) {
                Ok(()) => return ControlFlow::Break(format!("{side} plays {}", both_ways(mv))),
                Err(rule) => format!("{mv} is illegal: {rule}. Try again."),
            },
            Order::Undo => match self.table.undo() {
                Some(mv) => return ControlFlow::Break(format!("took back {mv}")),
                None => "there is no move of yours to take back".into(),
            },
            Order::Clock(time) => {
                time.inspect(|&time| self.table.set_clock(time));
                self.table.clock_faces().unwrap_or("there is no clock".into())
            }
            Order::Pieces => pieces::hand(position.hand(side)),
            Order::Piece(piece) => self.fits(piece),
            Order::Hint => self.hint(),
            Order::Board => terminal::diagram(self.table.record()).to_string(),
            Order::Help | Order::Quit => HELP.into(),
        })
    }

    /// Reads a line, and with `--ponder` thinks meanwhile.
    fn ask(&mut self) -> anyhow::Result<Option<String>> {
        let position = self.table.position();
        if io::stdin().is_terminal() {
            write!(io::stdout(), "{}> ", position.to_move())?;
            io::stdout().flush()?;
        }
        let stop = Stop::new();
        thread::scope(|scope| {
            if self.thinking.ponder {
                scope.spawn(|| self.engine.ponder(position, &stop));
            }
            let line = terminal::read_line(&mut io::stdin().lock());
            stop.stop();
            line
        })
    }

    fn hint(&mut self) -> String {
        let limits =
            Limits { move_time: Some(HINT_TIME), nodes: self.thinking.nodes, ..Limits::default() };
        self.engine.set_level(None);
        let analysis = self.engine.analyze(self.table.position(), 1, &limits, &Stop::new(), |_| {});
        self.engine.set_level(self.thinking.level);
        analysis.lines.first().map_or("the game is over".into(), |best| {
            format!("hint: {}, worth {}", both_ways(best.mv), signed(best.margin, best.proven))
        })
    }

    fn fits(&self, piece: Piece) -> String {
        let placements = self.table.position().placements();
        let fits = placements.iter().filter(|placement| placement.piece() == piece);
        let codes: Vec<String> = fits.map(|placement| placement.to_string()).collect();
        let rows: Vec<String> =
            codes[..codes.len().min(LISTED_FITS)].chunks(15).map(|row| row.join(" ")).collect();
        let more = if codes.len() > LISTED_FITS { " …" } else { "" };
        format!(
            "{}\nplaces where it fits: {}\n{}{more}",
            pieces::orientations(piece),
            codes.len(),
            rows.join("\n")
        )
    }

    fn draw(&self) -> anyhow::Result<()> {
        output::line(format_args!("\n{}", terminal::diagram(self.table.record())))?;
        self.table.clock_faces().map_or(Ok(()), output::line)
    }

    /// A full disk is no reason to give up a game, so a failure is only told.
    fn save(&self) -> anyhow::Result<()> {
        keep::save(&self.path, self.table.record())
            .or_else(|error| output::line(format_args!("the game is not saved: {error:#}")))
    }
}

/// A move in both notations.
fn both_ways(mv: Move) -> String {
    format!("{mv} ({})", mv.placement().map_or("a pass".into(), Placement::cell_list))
}
