//! `kado show`.

use std::path::PathBuf;

use kado_rules::{Piece, Side};
use serde_json::json;

use super::terminal;
use crate::common::destination::Destination;
use crate::common::position::PositionArgs;
use crate::common::{WrongCall, output};

/// Draw a position: the board, the hands and the score
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado show --moves \"65u0 a9u0\"
  kado show results/games.jsonl --game 7 --ply 12 --svg position.svg")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// Write a picture to FILE, or to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    svg: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.check_picture()?;
        let record = self.position.record()?;
        let diagram = terminal::diagram(&record);
        if let Some(path) = &self.svg {
            Destination::open(path)?.save(diagram.svg() + "\n")?;
        }
        if self.json {
            let position = record.game.position();
            let moves: Vec<_> = record.game.placements().map(|(_, mv)| mv.to_string()).collect();
            let hand = |side| position.hand(side).iter().map(Piece::letter).collect::<String>();
            output::json(&json!({
                "rules": position.rules().name(),
                "moves": moves,
                "legal": position.placements().len(),
                "score": Side::BOTH.map(|side| position.score(side)),
                "finished": position.is_finished(),
                "to_move": (!position.is_finished()).then(|| position.to_move().to_string()),
                "hands": Side::BOTH.map(hand),
            }))
        } else if self.svg.is_none() {
            output::line(diagram)
        } else {
            Ok(())
        }
    }

    fn check_picture(&self) -> Result<(), WrongCall> {
        match &self.svg {
            Some(path) if *path == *"-" && self.json => {
                Err(WrongCall("--svg needs a FILE when --json has standard output".into()))
            }
            Some(path)
                if self
                    .position
                    .path()
                    .is_some_and(|input| terminal::is_same_file(input, path)) =>
            {
                Err(WrongCall(format!(
                    "the picture would overwrite its record, {}",
                    path.display()
                )))
            }
            // `show --svg game.txt` must not draw the empty board over the game.
            Some(path)
                if !self.position.is_given()
                    && path.is_file()
                    && path.extension().is_none_or(|extension| extension != "svg") =>
            {
                Err(WrongCall(format!(
                    "--svg would overwrite {}: put POSITION first",
                    path.display()
                )))
            }
            _ => Ok(()),
        }
    }
}
