//! The requests that need an engine, and the book's moves.

use std::time::Duration;

use kado_engine::review::{Review, ReviewedMove};
use kado_engine::{Book, Engine, Level, Limits, Request, Stop};
use kado_rules::record::Mark;
use kado_rules::{Game, Move, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use super::point::Point;

/// No search of a position takes longer, unless the command line says so.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(10);
/// A review searches every position of its game for at most this long.
const MAX_REVIEW_TIME: Duration = Duration::from_secs(1);
const MAX_LINES: usize = 10;

#[derive(Deserialize)]
pub struct ChooseRequest {
    #[serde(flatten)]
    point: Point,
    level: u8,
}

#[derive(Deserialize)]
pub struct AnalyzeRequest {
    #[serde(flatten)]
    point: Point,
    top: usize,
    millis: u64,
}

#[derive(Deserialize)]
pub struct ReviewRequest {
    #[serde(flatten)]
    point: Point,
    /// For each position.
    millis: u64,
}

/// Work for an engine.
pub enum Search {
    Choose { position: Position, level: Level },
    Analyze { position: Position, top: usize, time: Duration },
    Review { game: Box<Game>, time: Duration },
}

impl Search {
    pub fn choose(request: &ChooseRequest) -> Result<Self, Refusal> {
        let position = *request.point.game()?.position();
        let level = Level::new(request.level).ok_or(Refusal::bad("levels run from 1 to 9"))?;
        Ok(Self::Choose { position, level })
    }

    pub fn analyze(request: &AnalyzeRequest) -> Result<Self, Refusal> {
        Ok(Self::Analyze {
            position: *request.point.game()?.position(),
            top: request.top.min(MAX_LINES),
            time: Duration::from_millis(request.millis).min(MAX_SEARCH_TIME),
        })
    }

    pub fn review(request: &ReviewRequest) -> Result<Self, Refusal> {
        let time = Duration::from_millis(request.millis).min(MAX_REVIEW_TIME);
        Ok(Self::Review { game: Box::new(request.point.game()?), time })
    }

    /// The answer in JSON. `limits` bound Kado's moves, and their nodes a review. A review tells
    /// `progress` the share of it that is done.
    pub fn run(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(f32),
    ) -> String {
        let timed = |time| Limits { move_time: Some(time), ..Limits::default() };
        engine.set_level(None);
        let answer = match *self {
            Self::Choose { ref position, level } => {
                let move_time = limits.move_time.or(Some(MAX_SEARCH_TIME));
                let request = Request::new(Limits { move_time, clock: None, ..*limits }).stop(stop);
                engine.set_level(Some(level));
                json!(engine.choose_with(position, &request).mv.to_string())
            }
            Self::Analyze { ref position, top, time } => {
                let lines = engine.analyze(position, top, &timed(time), stop, |_| {}).lines;
                let lines = lines.iter();
                lines.map(|l| describe(l.mv, l.margin, l.proven, l.from_book, &l.line)).collect()
            }
            Self::Review { ref game, time } => {
                let limits = Limits { nodes: limits.nodes, ..timed(time) };
                let positions = game.moves().len() + 1;
                let report = |done| progress(done as f32 / positions as f32);
                json!(engine.review(game, &limits, stop, report).as_ref().map(describe_review))
            }
        };
        answer.to_string()
    }
}

/// The book's moves at `point`, best first.
pub fn look_up(point: &Point, book: Option<&Book>) -> Result<Vec<Value>, Refusal> {
    let game = point.game()?;
    let moves = book.into_iter().flat_map(|book| book.moves(game.position()));
    Ok(moves.map(|m| describe(m.mv, m.margin, m.proven, true, &m.line)).collect())
}

fn describe(mv: Move, margin: f32, proven: bool, book: bool, line: &[Move]) -> Value {
    let line: Vec<String> = line.iter().map(Move::to_string).collect();
    json!({ "move": mv.to_string(), "margin": margin, "proven": proven, "book": book, "line": line })
}

fn describe_review(review: &Review) -> Value {
    let value = |&(margin, proven): &(f32, bool)| json!({ "margin": margin, "proven": proven });
    let verdict = |reviewed: &ReviewedMove| {
        json!({
            "move": reviewed.mv.to_string(),
            "best": reviewed.best_move().to_string(),
            "loss": reviewed.loss(),
            "mark": reviewed.mark().map(Mark::symbol),
        })
    };
    json!({
        "values": review.margins.iter().map(value).collect::<Vec<_>>(),
        "verdicts": review.moves.iter().map(verdict).collect::<Vec<_>>(),
        "turningPoint": review.turning_point,
        "certainFrom": review.certain_from,
    })
}
