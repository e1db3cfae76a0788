//! A game as the page sees it, with all that stepping through it needs.

use kado_rules::record::{self, Record};
use kado_rules::{Move, Piece, Position, Side};
use kado_view::page::cell_numbers;
use serde::Serialize;

use crate::control::control;

#[derive(Serialize)]
pub struct GameView {
    /// A `.blksgf`, which the page sends back with each request.
    record: String,
    /// The same as a list of codes, unless it has a setup.
    codes: Option<String>,
    rules: &'static str,
    players: [Option<String>; 2],
    starts: [usize; 2],
    moves: Vec<String>,
    /// The position after each number of moves.
    frames: Vec<Frame>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// 0 or 1, unless the game is over.
    to_move: Option<usize>,
    score: [i32; 2],
    squares: [Vec<usize>; 2],
    control: [Vec<usize>; 2],
    hands: [String; 2],
    /// The codes of the legal placements, with spaces between them.
    legal: String,
    comment: Option<String>,
}

impl GameView {
    /// A forced pass at the end is played, so that nobody has to.
    pub fn new(mut record: Record) -> Self {
        record.names_rules = true;
        if record.game.position().moves() == [Move::Pass] {
            let passed = record.game.play(Move::Pass);
            debug_assert!(passed.is_ok());
        }
        let game = &record.game;
        let positions = game.history().map(|(before, _)| before).chain([*game.position()]);
        let frame = |(ply, position)| Frame::new(&position, record.comments.get(&ply).cloned());
        Self {
            record: record.to_sgf(),
            codes: record::write_codes(std::slice::from_ref(&record)).ok(),
            rules: game.initial().rules().name(),
            players: Side::BOTH.map(|side| record.player(side).map(str::to_owned)),
            starts: Side::BOTH.map(|side| game.initial().start(side).cell().index()),
            moves: game.moves().iter().map(Move::to_string).collect(),
            frames: positions.enumerate().map(frame).collect(),
        }
    }
}

impl Frame {
    fn new(position: &Position, comment: Option<String>) -> Self {
        let legal: Vec<String> = position.placements().iter().map(|mv| mv.to_string()).collect();
        Self {
            to_move: (!position.is_finished()).then_some(position.to_move() as usize),
            score: Side::BOTH.map(|side| position.score(side)),
            squares: Side::BOTH.map(|side| cell_numbers(position.squares(side))),
            control: control(position).0.map(cell_numbers),
            hands: Side::BOTH.map(|side| position.hand(side).iter().map(Piece::letter).collect()),
            legal: legal.join(" "),
            comment,
        }
    }
}
