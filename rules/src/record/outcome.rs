//! A result that a record states and its board does not show.

use std::fmt;

use super::{Record, Tag};
use crate::Side;

/// How a game was decided off the board. It displays as a phrase, such as "second wins on time".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    manner: String,
}

impl Outcome {
    /// What follows "wins" or "a draw" in the phrase, with its leading space or comma.
    pub fn manner(&self) -> &str {
        &self.manner
    }
}

impl Record {
    /// A resignation, a loss on time or a forfeit; or any result given for an unfinished game.
    pub fn outcome(&self) -> Option<Outcome> {
        let result = self.tags.get(&Tag::Result)?.trim().to_ascii_lowercase();
        let (winner, how) = match result.split_once('+') {
            Some(("b", how)) => (Some(Side::First), how),
            Some(("w", how)) => (Some(Side::Second), how),
            None if result == "0" || result == "draw" => (None, ""),
            _ => return None,
        };
        let mut manner = match how {
            "r" | "resign" => " by resignation".to_owned(),
            "t" | "time" => " on time".to_owned(),
            "f" | "forfeit" => " by forfeit".to_owned(),
            _ if self.game.position().is_finished() => return None,
            points if points.parse::<u8>().is_ok() => format!(" by {points}, as recorded"),
            _ => ", as recorded".to_owned(),
        };
        if let Some(cause) = self.tags.get(&Tag::Cause) {
            manner.extend([": ", &cause.replace(char::is_control, " ")]);
        }
        Some(Outcome { winner, manner })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins{}", self.manner),
            None => write!(f, "a draw{}", self.manner),
        }
    }
}
