//! A game as the page sees it, with all that stepping through it needs.

use kado_rules::record::{self, Record, Tag};
use kado_rules::{Game, Move, Piece, Position, Side};
use kado_view::page::cell_numbers;
use serde::{Deserialize, Serialize};

use super::Refusal;
use super::control::control;
use super::point::{self, Point};

#[derive(Serialize)]
pub struct GameView {
    /// A `.blksgf`, which the page sends back with each request.
    record: String,
    /// Its main line as a list of codes, unless it has a setup.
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
    /// Whether no piece of the side's hand fits.
    blocked: [bool; 2],
    /// The codes of the legal placements, with spaces between them.
    legal: String,
    /// The reach and the corners of the side to move, which tell why a piece does not fit.
    reach: Vec<usize>,
    corners: Vec<usize>,
    comment: Option<String>,
}

impl GameView {
    /// The main line of `record`.
    pub fn new(mut record: Record) -> Self {
        record.names_rules = true;
        point::pass_if_blocked(&mut record.game);
        Self::along(&record, &record.game, |ply| record.comments.get(&ply).cloned())
    }

    /// One line of `record`, with the comment that follows each number of its moves.
    pub fn along(record: &Record, line: &Game, comment: impl Fn(usize) -> Option<String>) -> Self {
        let positions = line.history().map(|(before, _)| before).chain([*line.position()]);
        let frame = |(ply, position)| Frame::new(&position, comment(ply));
        Self {
            record: record.to_sgf(),
            codes: record::write_codes(std::slice::from_ref(record)).ok(),
            rules: line.initial().rules().name(),
            players: players(record),
            starts: Side::BOTH.map(|side| line.initial().start(side).cell().index()),
            moves: line.moves().iter().map(Move::to_string).collect(),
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
            blocked: Side::BOTH.map(|side| !position.can_place(side)),
            legal: legal.join(" "),
            reach: cell_numbers(position.reach(position.to_move())),
            corners: cell_numbers(position.corners(position.to_move())),
            comment,
        }
    }
}

/// What a list of games says about one.
#[derive(Serialize)]
pub struct Summary {
    players: [Option<String>; 2],
    date: Option<String>,
    plies: usize,
    score: [i32; 2],
    /// None while the game goes on.
    ending: Option<Ending>,
}

#[derive(Serialize)]
struct Ending {
    /// 0 or 1, unless it is a draw.
    winner: Option<usize>,
    /// The words after "wins", such as " by resignation", unless the board tells the result.
    manner: Option<String>,
}

impl Summary {
    pub fn new(record: &Record) -> Self {
        let position = record.game.position();
        let ending = |winner: Option<Side>, manner| Ending {
            winner: winner.map(|side| side as usize),
            manner,
        };
        let recorded = record.outcome().map(|it| ending(it.winner, Some(it.manner().into())));
        Self {
            players: players(record),
            date: record.tags.get(&Tag::Date).cloned(),
            plies: record.game.moves().len(),
            score: Side::BOTH.map(|side| position.score(side)),
            ending: recorded
                .or_else(|| position.is_finished().then(|| ending(position.leader(), None))),
        }
    }
}

fn players(record: &Record) -> [Option<String>; 2] {
    Side::BOTH.map(|side| record.player(side).map(str::to_owned))
}

/// Gives each side the name that `names` has for it, if any.
pub fn name_players(record: &mut Record, names: [Option<String>; 2]) {
    let named = Side::BOTH.into_iter().zip(names);
    record.tags.extend(named.filter_map(|(side, name)| Some((Tag::player(side), name?))));
}

#[derive(Deserialize)]
pub struct Edit {
    #[serde(flatten)]
    point: Point,
    play: Option<String>,
    players: Option<[Option<String>; 2]>,
}

/// Cuts a game at a point, and plays a move or names the players.
pub fn edit(edit: Edit) -> Result<GameView, Refusal> {
    let mut record = edit.point.record()?;
    if let Some(code) = edit.play {
        point::play(&code, |mv| record.game.play(mv))?;
    }
    name_players(&mut record, edit.players.unwrap_or_default());
    Ok(GameView::new(record))
}
