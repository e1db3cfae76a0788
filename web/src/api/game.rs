//! A game as the page sees it, with all that stepping through it needs.

use kado_rules::record::{self, Record, Tag};
use kado_rules::{Game, Piece, Position, Side, codes};
use kado_view::page::cell_numbers;
use serde::{Deserialize, Serialize};

use super::Refusal;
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
    /// The points that each side is given, which its score in a frame leaves out.
    handicap: [i32; 2],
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
            handicap: handicap(record),
            moves: codes(line.moves()),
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
    /// With the handicap.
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
        let given = handicap(record);
        let score = Side::BOTH.map(|side| position.score(side) + given[side as usize]);
        let leader = Side::BOTH.into_iter().find(|&it| score[it as usize] > score[!it as usize]);
        let recorded = record.outcome().map(|it| ending(it.winner, Some(it.manner().into())));
        Self {
            players: players(record),
            date: record.tags.get(&Tag::Date).cloned(),
            plies: record.game.moves().len(),
            score,
            ending: recorded.or_else(|| position.is_finished().then(|| ending(leader, None))),
        }
    }
}

fn handicap(record: &Record) -> [i32; 2] {
    let komi = record.tags.get(&Tag::Komi).and_then(|points| points.trim().parse::<i8>().ok());
    let komi = i32::from(komi.unwrap_or(0));
    [(-komi).max(0), komi.max(0)]
}

fn players(record: &Record) -> [Option<String>; 2] {
    Side::BOTH.map(|side| record.player(side).map(str::to_owned))
}

/// Gives each side the name that `names` has for it, if any. An empty one takes its name away.
pub fn name_players(record: &mut Record, names: [Option<String>; 2]) {
    for (tag, name) in Side::BOTH.map(Tag::player).into_iter().zip(names) {
        match name {
            Some(name) if name.is_empty() => record.tags.remove(&tag),
            Some(name) => record.tags.insert(tag, name),
            None => None,
        };
    }
}

#[derive(Deserialize)]
pub struct Edit {
    #[serde(flatten)]
    point: Point,
    play: Option<String>,
}

/// The moves that lead to a point, and then `play`, as a game with nothing written about it.
pub fn edit(edit: &Edit) -> Result<GameView, Refusal> {
    let mut record = edit.point.record()?;
    let mut game = edit.point.game_in(&record)?;
    if let Some(code) = &edit.play {
        point::play(code, |mv| game.play(mv))?;
    }
    record.set_tree(Vec::new()).map_err(Refusal::bad)?;
    record.tags.clear();
    record.comments.clear();
    record.game = game;
    Ok(GameView::new(record))
}
