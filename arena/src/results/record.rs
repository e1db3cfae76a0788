//! One line of `games.jsonl`.

use std::fmt;
use std::time::Duration;

use kado_rules::{Game, Move, Rules, Side, codes};
use serde::{Deserialize, Serialize};

use super::Moment;
use crate::link::Message;
use crate::stats::Outcome;
use crate::text;

/// A finished game. Only the fields up to `end` must be there, so other tools can write the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    /// From 1.
    pub game: u64,
    pub players: [String; 2],
    #[serde(with = "RulesName")]
    pub rules: Rules,
    pub moves: Vec<String>,
    pub score: [i32; 2],
    #[serde(with = "winner")]
    pub winner: Option<Side>,
    pub end: End,
    /// How many of the moves the referee chose.
    #[serde(default)]
    pub opening: usize,
    /// When the first move was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub began: Option<Moment>,
    /// The seconds of each move, beside `moves`; 0 for one that no player chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<f64>,
    /// Each side's CPU time, in seconds.
    #[serde(default)]
    pub cpu: [Option<f64>; 2],
    /// Each side's slowest answer, in seconds.
    #[serde(default)]
    pub slowest: [Option<f64>; 2],
    /// After a loss on time, the seconds that the referee waited for the answer that never came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited: Option<f64>,
    /// What the loser did, unless the end is normal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The end of the loser's standard error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// After a forfeit, the last messages between the referee and the loser.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<Message>,
    /// Which pair of these two players the game belongs to, where its number does not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<u64>,
    /// Where a server's clients connected from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hosts: Option<[Option<std::net::IpAddr>; 2]>,
    /// Which replay of the game this is, by a ruling; 0 for its first playing.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub replay: u32,
    /// Whether a player kept it, and cannot know its result. It then counts for nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    /// Whether a player kept it, and worked the result out from a last move that the host did not
    /// relay. `moves` may lack that move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum End {
    Normal,
    Resign,
    Time,
    Illegal,
    Crash,
}

impl GameRecord {
    /// The record of a game that the board decides, with no number and no times.
    pub fn of(game: &Game, players: [String; 2]) -> Self {
        let (position, mut moves) = (game.position(), game.moves());
        while let ([earlier @ .., Move::Pass], true) = (moves, position.is_finished()) {
            moves = earlier;
        }
        Self {
            game: 0,
            players,
            rules: position.rules(),
            moves: codes(moves),
            score: Side::BOTH.map(|side| position.score(side)),
            winner: position.leader(),
            end: End::Normal,
            opening: 0,
            began: None,
            times: Vec::new(),
            cpu: [None; 2],
            slowest: [None; 2],
            waited: None,
            cause: None,
            stderr: None,
            transcript: Vec::new(),
            pair: None,
            hosts: None,
            replay: 0,
            unfinished: false,
            inferred: false,
        }
    }

    /// Gives each move its time. Any beyond the moves are those of closing passes.
    pub fn set_times(&mut self, times: &[Duration]) {
        self.times = times.iter().copied().map(Self::seconds).collect();
        self.times.resize(self.moves.len(), 0.0);
    }

    /// A time as it is written, to the microsecond.
    pub fn seconds(time: Duration) -> f64 {
        time.as_micros() as f64 / 1e6
    }

    /// Games 1 and 2 are pair 1, and so on.
    pub fn pair(&self) -> u64 {
        self.pair.unwrap_or(self.game.div_ceil(2))
    }

    pub fn outcome(&self, side: Side) -> Outcome {
        match self.winner {
            None => Outcome::Draw,
            Some(winner) if winner == side => Outcome::Win,
            Some(_) => Outcome::Loss,
        }
    }

    /// The side that lost by a fault, which a resignation is not.
    pub fn forfeiter(&self) -> Option<Side> {
        let at_fault = !matches!(self.end, End::Normal | End::Resign);
        self.winner.filter(|_| at_fault).map(|winner| !winner)
    }

    /// After a loss on time, how long the referee waited in vain. A record without `waited` tells
    /// it only if it is the loser's slowest answer.
    pub fn last_wait(&self) -> Option<f64> {
        let loser = self.forfeiter().filter(|_| self.end == End::Time)? as usize;
        let answered = self.times.iter().skip(loser).step_by(2);
        let slowest = self.slowest[loser].filter(|slowest| answered.clone().all(|it| it < slowest));
        self.waited.or(slowest)
    }

    /// Who forfeited and why, on one line.
    pub fn forfeit_notice(&self) -> Option<String> {
        let loser = &self.players[self.forfeiter()? as usize];
        let cause = self.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        Some(text::printable(&format!(
            "game {}: {loser} forfeits ({}){cause}",
            self.game, self.end
        )))
    }

    /// "Ada wins by 7", "Bo wins on time" or "a draw".
    pub fn verdict(&self) -> String {
        if self.unfinished {
            return "the result is not known".into();
        }
        let Some(winner) = self.winner else { return "a draw".into() };
        let how = match self.end {
            End::Normal => format!("by {}", self.score[0].abs_diff(self.score[1])),
            End::Resign => "by resignation".into(),
            End::Time => "on time".into(),
            End::Illegal | End::Crash => "by forfeit".into(),
        };
        format!("{} wins {how}", self.players[winner as usize])
    }

    /// "Game 7, Ada – Bo", or "Game 7 (replay), Ada – Bo".
    pub fn title(&self) -> String {
        let ([first, second], mark) =
            (&self.players, if self.replay > 0 { " (replay)" } else { "" });
        format!("Game {}{mark}, {first} – {second}", self.game)
    }

    /// The moves, as far as they are codes.
    pub fn parsed_moves(&self) -> Vec<Move> {
        self.moves.iter().map_while(|code| code.parse().ok()).collect()
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde's signature")]
fn is_zero(count: &u32) -> bool {
    *count == 0
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules", rename_all = "lowercase")]
enum RulesName {
    Gpcc,
    Official,
    Icfpt,
}

mod winner {
    use kado_rules::Side;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Side", rename_all = "lowercase")]
    enum SideName {
        First,
        Second,
    }

    #[derive(Serialize, Deserialize)]
    struct Named(#[serde(with = "SideName")] Side);

    #[allow(clippy::ref_option, clippy::trivially_copy_pass_by_ref, reason = "serde's signature")]
    pub fn serialize<S: Serializer>(side: &Option<Side>, to: S) -> Result<S::Ok, S::Error> {
        side.map(Named).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Side>, D::Error> {
        Ok(Option::<Named>::deserialize(from)?.map(|named| named.0))
    }
}
