//! The `POSITION` argument.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kado_rules::record::{self, Fault, Record};
use kado_rules::{Game, Rules};

use super::WrongCall;
use super::output::note;

/// A position: from a record, from a list of moves, or else the empty board.
#[derive(Clone, Debug, clap::Args)]
pub struct PositionArgs {
    /// A record (codes, .blksgf or games.jsonl), or - for standard input
    #[arg(value_name = "POSITION")]
    position: Option<PathBuf>,

    /// The moves so far, such as "65u0 aau0"
    #[arg(long, value_name = "CODES", conflicts_with_all = ["position", "game"], allow_hyphen_values = true)]
    moves: Option<String>,

    /// gpcc, official or icfpt [default: what the record names; else official for a .blksgf, gpcc for the rest]
    #[arg(long)]
    rules: Option<Rules>,

    /// Which game of the record, from 1
    #[arg(long, value_name = "N", requires = "position", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,

    /// Stop after this many moves, passes included
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
}

impl PositionArgs {
    /// Whether a record or a list of moves was given.
    pub fn is_given(&self) -> bool {
        self.position.is_some() || self.moves.is_some()
    }

    /// The record's path, which is `-` for standard input.
    pub fn path(&self) -> Option<&Path> {
        self.position.as_deref()
    }

    /// The value of `--rules`.
    pub const fn rules(&self) -> Option<Rules> {
        self.rules
    }

    /// The game up to the position.
    pub fn game(&self) -> anyhow::Result<Game> {
        Ok(self.record()?.game)
    }

    /// The game that `--game` picks. Without it, the first, once all are known to be sound.
    pub fn record(&self) -> anyhow::Result<Record> {
        let mut first = None;
        let count = self.for_each(|record| _ = first.get_or_insert(record))?;
        if count > 1 {
            note(format_args!("this is the first of {count} games; --game N picks another"));
        }
        self.cut(first.context(Fault::NoGame)?)
    }

    /// The game that `--game` picks. Without it, all of them.
    pub fn records(&self) -> anyhow::Result<Vec<Record>> {
        let mut records = Vec::new();
        self.for_each(|record| records.push(record))?;
        records.into_iter().map(|record| self.cut(record)).collect()
    }

    /// Hands over the games asked for, and counts them.
    fn for_each(&self, mut take: impl FnMut(Record)) -> anyhow::Result<usize> {
        let Some(path) = &self.position else {
            let moves = self.moves.as_deref().unwrap_or_default();
            let game = record::read_moves(moves, self.rules.unwrap_or(Rules::Gpcc));
            let mut record = Record::new(game.context("--moves")?);
            record.names_rules = self.rules.is_some();
            take(record);
            return Ok(1);
        };
        let name = name_of(path);
        let bytes = read_file(path)?;
        let text = record::decode(&bytes).context(name.clone())?;
        let mut count = 0;
        for game in record::games(&text, self.rules) {
            count += 1;
            let place = || if count > 1 { format!("{name}, game {count}") } else { name.clone() };
            let wanted = self.game.is_none_or(|wanted| wanted as usize == count);
            match game {
                Ok(record) if wanted => take(record),
                Err(error) if wanted || error.fault.ends_the_file() => {
                    return Err(error).with_context(place);
                }
                _ => continue,
            }
            if self.game.is_some() {
                return Ok(1);
            }
        }
        if let Some(wanted) = self.game {
            bail!(WrongCall(format!("--game {wanted}: the last game of {name} is game {count}")));
        }
        Ok(count)
    }

    fn cut(&self, mut record: Record) -> anyhow::Result<Record> {
        let length = record.game.moves().len();
        match self.ply {
            Some(ply) if ply > length => {
                bail!(WrongCall(format!("--ply {ply}: the game ends at ply {length}")))
            }
            Some(ply) => record.truncate(ply),
            None => {}
        }
        Ok(record)
    }
}

fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The bytes of a record's file, or of standard input for `-`, up to the limit on size.
pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let limit = record::MAX_BYTES as u64;
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin().lock())
        } else {
            let file = File::open(path)?;
            anyhow::ensure!(file.metadata()?.len() <= limit, Fault::TooLarge);
            Box::new(file)
        };
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", name_of(path)))
}
