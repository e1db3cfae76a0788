//! A result folder: `games.jsonl`, with a line for each finished game, and `run.json`, which says
//! what run they belong to.

mod folder;
mod game_set;
mod manifest;
mod reader;
mod record;
mod resume;

pub(crate) use folder::Folder;
pub(crate) use game_set::GameSet;
pub use manifest::Settings;
pub(crate) use manifest::{Identity, Manifest, difference};
pub(crate) use reader::{Tail, read_games};
pub(crate) use record::{End, GameRecord};

pub(crate) const GAMES_FILE: &str = "games.jsonl";
const MANIFEST_FILE: &str = "run.json";
