//! The games of a file.

use kado_rules::record::{self, Record, RecordError};
use serde::Serialize;

use super::Refusal;
use super::game::{GameView, Summary};

/// The most games that a list describes. The others can still be opened by their numbers.
const MAX_LISTED: usize = 500;

#[derive(Serialize)]
pub struct List {
    games: Vec<Entry>,
    count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Summary(Summary),
    Fault(String),
}

/// Describes the games of `file`. A faulty one does not keep the others from being listed.
pub fn list(file: &[u8]) -> Result<List, Refusal> {
    let describe = |game: Result<Record, RecordError>| match game {
        Ok(record) => Entry::Summary(Summary::new(&record)),
        Err(error) => Entry::Fault(error.to_string()),
    };
    let text = record::decode(file).map_err(Refusal::bad)?;
    let mut rest = record::games(&text, None);
    let games: Vec<Entry> = rest.by_ref().take(MAX_LISTED).map(describe).collect();
    Ok(List { count: games.len() + rest.count(), games })
}

#[derive(Serialize)]
pub struct Opened {
    game: GameView,
    count: usize,
}

/// Reads one game of `file`, counted from 1, and tells how many there are.
pub fn open(file: &[u8], number: usize) -> Result<Opened, Refusal> {
    let text = record::decode(file).map_err(Refusal::bad)?;
    let (mut wanted, mut count) = (None, 0);
    for game in record::games(&text, None) {
        count += 1;
        if count == number {
            wanted = Some(game.map_err(Refusal::bad)?);
        }
    }
    let missing = || Refusal::bad(format!("the file's games run from 1 to {count}"));
    Ok(Opened { game: GameView::new(wanted.ok_or_else(missing)?), count })
}
