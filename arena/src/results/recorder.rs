//! A result folder that a player keeps of its own games at someone else's host.

use std::path::Path;
use std::time::{Duration, SystemTime};

use kado_rules::{Game, Rules};

use super::{Folder, GameRecord, Ledger, Manifest, Settings};
use crate::Error;

/// Adds games to a result folder, which it holds against any other writer.
#[derive(Debug)]
pub struct Recorder {
    folder: Folder,
    last_game: u64,
}

/// A game as one of its players saw it.
#[derive(Clone, Debug)]
pub struct RecordedGame<'a> {
    /// The first mover and the second.
    pub players: [String; 2],
    /// Its moves, as far as they are known. It need not be finished.
    pub game: &'a Game,
    /// When it began.
    pub began: SystemTime,
    /// The time of each move.
    pub times: Vec<Duration>,
}

impl Recorder {
    /// Creates `path`, or goes on after the games that a recorder has left there under `rules`.
    pub fn open(path: &Path, rules: Rules) -> Result<Self, Error> {
        let mut last_game = 0;
        let (folder, earlier) = Folder::open(path, |game| last_game = game.game.max(last_game))?;
        let settings = Settings::from([("rules".into(), rules.to_string())]);
        let mut manifest = Manifest::new(settings, Vec::new());
        manifest.kept_by_player = true;
        if let Some(earlier) = earlier {
            let grown = earlier.grown_to(&manifest, &Ledger::default(), |_| true);
            manifest = grown.map_err(|why| folder.refuse(why))?;
        }
        folder.describe(&manifest)?;
        Ok(Self { folder, last_game })
    }

    /// Puts a game on the disk, and gives its number.
    pub fn add(&mut self, played: &RecordedGame<'_>) -> Result<u64, Error> {
        let mut record = GameRecord::of(played.game, played.players.clone());
        record.game = self.last_game.saturating_add(1);
        record.began = Some(played.began);
        record.set_times(&played.times);
        record.unfinished = !played.game.position().is_finished();
        self.folder.append(&record)?;
        self.last_game = record.game;
        self.folder.sync().map(|()| record.game)
    }
}
