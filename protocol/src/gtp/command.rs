//! What a controller sends.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use kado_rules::{Move, NotationError, Placement, Rules, Side};

/// A command that a referee sends. It displays as its line, without the line end.
///
/// The first side is `b` and covers `e10`: GTP has no game that begins on the other start cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `name`.
    Name,
    /// `version`.
    Version,
    /// `list_commands`.
    ListCommands,
    /// `set_game Blokus Duo`.
    SetGame,
    /// `clear_board`.
    ClearBoard,
    /// `play`. Pentobi refuses a pass, so none is ever sent.
    Play(Side, Placement),
    /// `genmove`, whose answer is a [`GeneratedMove`].
    Genmove(Side),
    /// `cputime`.
    Cputime,
    /// `set_random_seed`.
    SetRandomSeed(u64),
    /// `kado-rules`.
    Rules(Rules),
    /// `kado-time_settings`, in milliseconds.
    TimeSettings {
        /// The limit on each move.
        move_time: Option<Duration>,
        /// Each side's time for the game.
        game_time: Option<Duration>,
        /// What a side gains with each move.
        increment: Duration,
    },
    /// `kado-time_left`, in milliseconds.
    TimeLeft(Side, Duration),
    /// `quit`.
    Quit,
}

impl Command {
    /// The first word of the command, as `list_commands` gives it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Version => "version",
            Self::ListCommands => "list_commands",
            Self::SetGame => "set_game",
            Self::ClearBoard => "clear_board",
            Self::Play(..) => "play",
            Self::Genmove(_) => "genmove",
            Self::Cputime => "cputime",
            Self::SetRandomSeed(_) => "set_random_seed",
            Self::Rules(_) => "kado-rules",
            Self::TimeSettings { .. } => "kado-time_settings",
            Self::TimeLeft(..) => "kado-time_left",
            Self::Quit => "quit",
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // 0 means no limit, so a limit under a millisecond is rounded up.
        let limit = |time: Option<Duration>| time.map_or(0, |time| time.as_millis().max(1));
        f.write_str(self.name())?;
        match *self {
            Self::SetGame => write!(f, " Blokus Duo"),
            Self::Play(side, placement) => write!(f, " {} {}", colour(side), placement.cell_list()),
            Self::Genmove(side) => write!(f, " {}", colour(side)),
            Self::SetRandomSeed(seed) => write!(f, " {seed}"),
            Self::Rules(rules) => write!(f, " {rules}"),
            Self::TimeSettings { move_time, game_time, increment } => {
                write!(f, " {} {} {}", limit(move_time), limit(game_time), increment.as_millis())
            }
            Self::TimeLeft(side, time) => write!(f, " {} {}", colour(side), time.as_millis()),
            _ => Ok(()),
        }
    }
}

pub(super) const fn colour(side: Side) -> char {
    match side {
        Side::First => 'b',
        Side::Second => 'w',
    }
}

/// The answer to `genmove`. It parses from, and displays as, GTP's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeneratedMove {
    /// A list of cells, or `pass`.
    Move(Move),
    /// `resign`.
    Resign,
}

impl FromStr for GeneratedMove {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match text.trim() {
            word if word.eq_ignore_ascii_case("resign") => Ok(Self::Resign),
            word if word.eq_ignore_ascii_case("pass") => Ok(Self::Move(Move::Pass)),
            cells => Ok(Self::Move(Placement::from_cell_list(cells)?.into())),
        }
    }
}

impl fmt::Display for GeneratedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(Move::Place(placement)) => f.write_str(&placement.cell_list()),
            Self::Move(Move::Pass) => f.write_str("pass"),
            Self::Resign => f.write_str("resign"),
        }
    }
}
