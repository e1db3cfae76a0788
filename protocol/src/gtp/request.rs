//! The commands that an engine answers, read from their text.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use kado_rules::{Cell, Move, NotationError, Placement, Rules, Side, UnknownRules};

use crate::clock::{Period, Timer};
use crate::excerpt;

/// How many moves `kado-analyze` gives unless it is told.
const DEFAULT_TOP: usize = 5;

/// A command with its arguments. Where a side is optional, it is the one whose turn it is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    ProtocolVersion,
    Name,
    Version,
    KnownCommand(bool),
    ListCommands,
    Quit,
    /// A setting that has no meaning in this game.
    Ignored,
    ClearBoard,
    Play(Option<Side>, Move),
    Genmove(Option<Side>),
    RegGenmove(Side),
    Undo,
    TimeSettings(Timer),
    TimeLeft {
        side: Side,
        time: Duration,
        moves: u32,
    },
    ShowBoard,
    FinalScore,
    AllLegal(Side),
    LoadSgf {
        path: PathBuf,
        before_move: Option<usize>,
    },
    Cputime,
    SetRandomSeed(u64),
    GetValue,
    MoveValues,
    Rules(Option<Rules>),
    Analyze {
        side: Option<Side>,
        top: usize,
    },
}

/// Why a line is not a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum RequestError {
    #[error("unknown command")]
    Unknown,
    #[error("syntax error: {0} is missing")]
    Missing(&'static str),
    #[error("syntax error: {text:?} is not {wanted}")]
    Wrong { text: String, wanted: &'static str },
    #[error("syntax error: {0:?} is one argument too many")]
    Extra(String),
    #[error("invalid move: {0}")]
    Move(#[from] NotationError),
    #[error("unacceptable size")]
    Size,
    #[error("unsupported game {0:?}: only Blokus Duo is played")]
    Game(String),
    #[error(transparent)]
    Rules(#[from] UnknownRules),
}

type Reader = fn(&mut Arguments) -> Result<Request, RequestError>;

/// Every command, and how to read its arguments.
const COMMANDS: [(&str, Reader); 30] = [
    ("all_legal", |args| Ok(Request::AllLegal(args.side()?))),
    ("boardsize", boardsize),
    ("clear_board", |_| Ok(Request::ClearBoard)),
    ("cputime", |_| Ok(Request::Cputime)),
    ("final_score", |_| Ok(Request::FinalScore)),
    ("g", |_| Ok(Request::Genmove(None))),
    ("genmove", |args| Ok(Request::Genmove(Some(args.side()?)))),
    ("get_value", |_| Ok(Request::GetValue)),
    ("kado-analyze", analyze),
    ("kado-rules", |args| Ok(Request::Rules(args.next().map(str::parse).transpose()?))),
    ("kado-time_left", time_left_in_ms),
    ("kado-time_settings", time_settings_in_ms),
    ("known_command", known_command),
    ("komi", |args| args.parse::<f64>("a number").map(|_| Request::Ignored)),
    ("list_commands", |_| Ok(Request::ListCommands)),
    ("loadsgf", loadsgf),
    ("move_values", |_| Ok(Request::MoveValues)),
    ("name", |_| Ok(Request::Name)),
    ("p", |args| Ok(Request::Play(None, args.mv()?))),
    ("play", |args| Ok(Request::Play(Some(args.side()?), args.mv()?))),
    ("protocol_version", |_| Ok(Request::ProtocolVersion)),
    ("quit", |_| Ok(Request::Quit)),
    ("reg_genmove", |args| Ok(Request::RegGenmove(args.side()?))),
    ("set_game", set_game),
    ("set_random_seed", |args| Ok(Request::SetRandomSeed(args.parse("a whole number")?))),
    ("showboard", |_| Ok(Request::ShowBoard)),
    ("time_left", time_left),
    ("time_settings", time_settings),
    ("undo", |_| Ok(Request::Undo)),
    ("version", |_| Ok(Request::Version)),
];

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, _)| name)
}

impl FromStr for Request {
    type Err = RequestError;

    fn from_str(text: &str) -> Result<Self, RequestError> {
        let mut args = Arguments(text);
        let name = args.next().unwrap_or_default();
        let command = COMMANDS.iter().find(|&&(known, _)| known == name);
        let request = command.ok_or(RequestError::Unknown)?.1(&mut args)?;
        args.next().map_or(Ok(request), |word| Err(RequestError::Extra(excerpt(word.as_bytes()))))
    }
}

fn known_command(args: &mut Arguments) -> Result<Request, RequestError> {
    let name = args.word("a command")?;
    Ok(Request::KnownCommand(command_names().any(|known| known == name)))
}

fn boardsize(args: &mut Arguments) -> Result<Request, RequestError> {
    let size: u64 = args.parse("a whole number")?;
    if size == u64::from(Cell::SPAN) { Ok(Request::ClearBoard) } else { Err(RequestError::Size) }
}

fn set_game(args: &mut Arguments) -> Result<Request, RequestError> {
    let game = args.rest("a game")?;
    if ["Blokus Duo", "duo"].iter().any(|name| name.eq_ignore_ascii_case(game)) {
        Ok(Request::ClearBoard)
    } else {
        Err(RequestError::Game(excerpt(game.as_bytes())))
    }
}

fn time_settings(args: &mut Arguments) -> Result<Request, RequestError> {
    let (main, time) = (args.seconds()?, args.seconds()?);
    let moves = args.parse("a number of moves")?;
    Ok(Request::TimeSettings(match (time.is_zero(), moves) {
        (false, 1..) => Timer::canadian(main, Period { time, moves }),
        // GTP's way to say that there is no limit.
        (false, 0) => Timer::default(),
        (true, _) => {
            Timer::fischer(None, Some(main).filter(|main| !main.is_zero()), Duration::ZERO)
        }
    }))
}

fn time_left(args: &mut Arguments) -> Result<Request, RequestError> {
    let (side, time) = (args.side()?, args.seconds()?);
    Ok(Request::TimeLeft { side, time, moves: args.parse("a number of moves")? })
}

fn time_settings_in_ms(args: &mut Arguments) -> Result<Request, RequestError> {
    let limit = |time: Duration| Some(time).filter(|time| !time.is_zero());
    let (move_time, game_time) = (limit(args.millis()?), limit(args.millis()?));
    Ok(Request::TimeSettings(Timer::fischer(move_time, game_time, args.millis()?)))
}

fn time_left_in_ms(args: &mut Arguments) -> Result<Request, RequestError> {
    Ok(Request::TimeLeft { side: args.side()?, time: args.millis()?, moves: 0 })
}

/// A path may hold spaces, with or without quotes around it.
fn loadsgf(args: &mut Arguments) -> Result<Request, RequestError> {
    let text = args.rest("a file")?;
    let is_number = |word: &str| word.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit());
    let (path, before_move) = match text.rsplit_once(' ').filter(|(_, last)| is_number(last)) {
        Some((path, number)) => (path.trim_end(), Some(Arguments(number).positive()?)),
        None => (text, None),
    };
    let unquoted = path.strip_prefix('"').and_then(|path| path.strip_suffix('"'));
    Ok(Request::LoadSgf { path: unquoted.unwrap_or(path).into(), before_move })
}

fn analyze(args: &mut Arguments) -> Result<Request, RequestError> {
    let names_side = args.0.starts_with(char::is_alphabetic);
    let side = names_side.then(|| args.side()).transpose()?;
    let top = if args.0.is_empty() { DEFAULT_TOP } else { args.positive()? };
    Ok(Request::Analyze { side, top })
}

/// The words that have not been read yet.
struct Arguments<'a>(&'a str);

impl<'a> Arguments<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let (word, rest) = self.0.split_once(' ').unwrap_or((self.0, ""));
        self.0 = rest.trim_start();
        Some(word).filter(|word| !word.is_empty())
    }

    fn word(&mut self, wanted: &'static str) -> Result<&'a str, RequestError> {
        self.next().ok_or(RequestError::Missing(wanted))
    }

    fn rest(&mut self, wanted: &'static str) -> Result<&'a str, RequestError> {
        let rest = Some(std::mem::take(&mut self.0)).filter(|rest| !rest.is_empty());
        rest.ok_or(RequestError::Missing(wanted))
    }

    fn read<T>(
        &mut self,
        wanted: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, RequestError> {
        let word = self.word(wanted)?;
        read(word).ok_or_else(|| RequestError::Wrong { text: excerpt(word.as_bytes()), wanted })
    }

    fn parse<T: FromStr>(&mut self, wanted: &'static str) -> Result<T, RequestError> {
        self.read(wanted, |word| word.parse().ok())
    }

    fn positive(&mut self) -> Result<usize, RequestError> {
        self.read("a number from 1", |word| word.parse().ok().filter(|&number| number > 0))
    }

    fn seconds(&mut self) -> Result<Duration, RequestError> {
        self.read("a time in seconds", |word| Duration::try_from_secs_f64(word.parse().ok()?).ok())
    }

    fn millis(&mut self) -> Result<Duration, RequestError> {
        self.parse("a time in milliseconds").map(Duration::from_millis)
    }

    fn side(&mut self) -> Result<Side, RequestError> {
        self.read("a colour (b or w)", |word| match word.to_ascii_lowercase().as_str() {
            "b" | "black" | "blue" => Some(Side::First),
            "w" | "white" | "green" => Some(Side::Second),
            _ => None,
        })
    }

    fn mv(&mut self) -> Result<Move, RequestError> {
        match self.rest("a move")? {
            text if text.eq_ignore_ascii_case("pass") => Ok(Move::Pass),
            text => Ok(Placement::from_cell_list(text)?.into()),
        }
    }
}

#[cfg(test)]
mod tests;
