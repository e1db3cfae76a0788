//! The games of a file.

use kado_rules::record::{self, Record, RecordError};
use serde::Serialize;

use super::Refusal;
use super::game::{GameView, Summary};

/// The most games that a list describes. The others can still be opened by their numbers.
const MAX_LISTED: usize = 500;

#[derive(Serialize)]
pub struct List {
    games: Vec<Numbered>,
    count: usize,
}

#[derive(Serialize)]
struct Numbered {
    number: u64,
    #[serde(flatten)]
    entry: Entry,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Summary(Summary),
    Fault(String),
}

/// Describes the games of `file`. A faulty one does not keep the others from being listed.
pub fn list(file: &[u8]) -> Result<List, Refusal> {
    let describe = |(number, game): (u64, Result<Record, RecordError>)| match game {
        Ok(record) => Numbered { number, entry: Entry::Summary(Summary::new(&record)) },
        Err(error) => Numbered { number, entry: Entry::Fault(error.to_string()) },
    };
    let text = record::decode(file).map_err(Refusal::bad)?;
    let games = record::numbered_games(&text, None).take(MAX_LISTED).map(describe).collect();
    Ok(List { games, count: record::count(&text) })
}

#[derive(Serialize)]
pub struct Opened {
    game: GameView,
    count: usize,
}

/// Reads the game of `file` that has this number, and tells how many there are.
pub fn open(file: &[u8], number: u64) -> Result<Opened, Refusal> {
    let text = record::decode(file).map_err(Refusal::bad)?;
    let record = record::find(&text, number, None).map_err(Refusal::bad)?;
    Ok(Opened { game: GameView::new(record), count: record::count(&text) })
}
