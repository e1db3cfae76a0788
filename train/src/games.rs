//! Self-play games, and their file. Inside the usual frame, a game is its number of turns (u8),
//! and for each turn the move played, the best move and the score (16 bits each).

use kado_engine::Score;
use kado_rules::envelope::Format;
use kado_rules::{Move, Position, Rules, Start};

const FORMAT: Format = Format { tag: *b"KADOPLAY", name: "self-play", version: 1 };

/// Marks the best move of a turn whose score is exact.
const SOLVED: u16 = 1 << 15;

/// One turn of a self-play game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The move played: the best, or one that explores.
    pub played: Move,
    /// The move that the search or the solver chose.
    pub best: Move,
    /// The score of the best move.
    pub score: Score,
    /// Whether the solver gave the score.
    pub solved: bool,
}

/// A whole game from [`empty_board`].
pub type Turns = Vec<Turn>;

/// Where every self-play game starts. The bonuses of the other rule sets go to a side that has
/// placed every square, so they hardly ever change who wins, and one network serves all three.
pub fn empty_board(start: Start) -> Position {
    Position::new(Rules::Gpcc, start)
}

/// The file that holds `games`.
pub fn to_bytes(games: &[Turns]) -> Vec<u8> {
    let mut payload = Vec::new();
    for game in games {
        payload.push(game.len() as u8);
        for turn in game {
            let best = turn.best.bits() | if turn.solved { SOLVED } else { 0 };
            payload.extend(
                [turn.played.bits(), best, turn.score.0 as u16]
                    .into_iter()
                    .flat_map(u16::to_le_bytes),
            );
        }
    }
    FORMAT.seal(&payload)
}

/// The games in `file`, or what is wrong with it.
pub fn from_bytes(file: &[u8]) -> Result<Vec<Turns>, String> {
    let (_, mut payload) = FORMAT.open(file).map_err(|error| error.to_string())?;
    let mut games = Vec::new();
    while let Some(&length) = payload.split_off_first() {
        let turns = payload.split_off(..6 * usize::from(length)).filter(|turns| !turns.is_empty());
        let game = turns
            .and_then(|turns| turns.as_chunks().0.iter().map(|&turn| read_turn(turn)).collect());
        games.push(game.ok_or_else(|| format!("game {} is malformed", games.len() + 1))?);
    }
    Ok(games)
}

fn read_turn(bytes: [u8; 6]) -> Option<Turn> {
    let [played, best, score] = [0, 2, 4].map(|at| u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    Some(Turn {
        played: Move::from_bits(played)?,
        best: Move::from_bits(best & !SOLVED)?,
        score: Score((score as i16).into()),
        solved: best & SOLVED != 0,
    })
}
