//! The requests that need an engine, and the book's moves.

use std::time::Duration;

use kado_engine::review::{Review, ReviewedMove};
use kado_engine::{Book, Chances, Engine, Level, Limits, Line, Request, Stop, repertoire};
use kado_rules::record::{Mark, Record};
use kado_rules::{BySide, Game, Position, Side, codes};
use kado_view::page::cell_numbers;
use serde::Deserialize;
use serde_json::{Value, json};

use super::point::{self, Point};
use super::{Refusal, puzzle};

/// No search of a position takes longer, unless the command line says so.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(10);
/// A review takes at most this long for an average position.
const MAX_REVIEW_TIME: Duration = Duration::from_secs(1);
const MAX_LINES: usize = 10;
/// What the page calls the sides.
const SIDE_NAMES: BySide<&str> = BySide(["Violet", "Orange"]);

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

/// A request for a review or an outlook.
#[derive(Deserialize)]
pub struct TimedRequest {
    #[serde(flatten)]
    point: Point,
    /// For each position, on average.
    millis: u64,
}

#[derive(Deserialize)]
pub struct JudgeRequest {
    #[serde(flatten)]
    timed: TimedRequest,
    #[serde(rename = "move")]
    mv: String,
}

/// Work for an engine.
pub enum Search {
    Choose {
        position: Position,
        level: Level,
    },
    Analyze {
        position: Position,
        top: usize,
        time: Duration,
    },
    /// Each cell's likely owner, and the chance of a win.
    Outlook {
        position: Position,
        time: Duration,
    },
    /// `game` is a line of `record`.
    Review {
        record: Box<Record>,
        game: Box<Game>,
        time: Duration,
    },
    /// The review of a game of one move.
    Judge {
        game: Box<Game>,
        time: Duration,
    },
    /// The answer to the move of a puzzle that led to this position.
    Defend(Position),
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

    pub fn outlook(request: &TimedRequest) -> Result<Self, Refusal> {
        let time = Duration::from_millis(request.millis).min(MAX_SEARCH_TIME);
        Ok(Self::Outlook { position: *request.point.game()?.position(), time })
    }

    pub fn review(TimedRequest { point, millis }: &TimedRequest) -> Result<Self, Refusal> {
        let time = Duration::from_millis(*millis).min(MAX_REVIEW_TIME);
        let record = Box::new(point.record()?);
        Ok(Self::Review { game: Box::new(point.game_in(&record)?), record, time })
    }

    pub fn judge(JudgeRequest { timed, mv }: &JudgeRequest) -> Result<Self, Refusal> {
        let mut game = Game::from_position(*timed.point.game()?.position());
        point::play(mv, |mv| game.position().check(mv).and_then(|()| game.play(mv)))?;
        let time = Duration::from_millis(timed.millis).min(MAX_REVIEW_TIME);
        Ok(Self::Judge { game: Box::new(game), time })
    }

    pub fn defend(point: &Point) -> Result<Self, Refusal> {
        Ok(Self::Defend(*point.game()?.position()))
    }

    /// Whether it takes long enough to report its progress.
    #[cfg(not(target_family = "wasm"))]
    pub const fn has_progress(&self) -> bool {
        matches!(self, Self::Review { .. })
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
        let for_review = |time| Limits { nodes: limits.nodes, ..timed(time) };
        engine.set_level(None);
        let answer = match *self {
            Self::Defend(ref position) => puzzle::defend(engine, position, stop),
            Self::Choose { ref position, level } => {
                let move_time = limits.move_time.or(Some(MAX_SEARCH_TIME));
                let request = Request::new(Limits { move_time, clock: None, ..*limits }).stop(stop);
                engine.set_level(Some(level));
                json!(engine.choose_with(position, &request).mv.to_string())
            }
            Self::Analyze { ref position, top, time } => {
                let analysis = engine.analyze(position, top, &timed(time), stop, |_| {});
                analysis.lines.iter().map(describe_line).collect()
            }
            Self::Outlook { ref position, time } => outlook(engine, position, &timed(time), stop),
            Self::Review { ref record, ref game, time } => {
                let positions = game.moves().len() + 1;
                let report = |done| progress(done as f32 / positions as f32);
                // The recorded result belongs to the main line.
                let review = if game.placements().eq(record.game.placements()) {
                    let mut main_line = record.clone();
                    main_line.game.clone_from(game);
                    engine.review_record(&main_line, &for_review(time), stop, report)
                } else {
                    engine.review(game, &for_review(time), stop, report)
                };
                json!(review.map(|review| describe_review(&review, record)))
            }
            Self::Judge { ref game, time } => {
                let review = engine.review(game, &for_review(time), stop, |_| {});
                json!(review.and_then(|review| review.moves.first().map(describe_move)))
            }
        };
        answer.to_string()
    }
}

/// The book's moves at `point`, best first, with one of each move and its mirror image.
pub fn look_up(point: &Point, book: Option<&Book>) -> Result<Vec<Value>, Refusal> {
    let position = *point.game()?.position();
    let moves = book.into_iter().flat_map(|book| repertoire::distinct_moves(book, &position));
    let described = moves.map(|known| {
        let (image, explored) = (repertoire::mirror_image(&position, known.mv), known.explored);
        let mut value = describe_line(&Line::from_book(&position, known));
        value["mirror"] = json!(image.map(|image| image.to_string()));
        value["explored"] = explored.into();
        value
    });
    Ok(described.collect())
}

/// The ownership and the chance of a win, both for the first side.
fn outlook(engine: &mut Engine, position: &Position, limits: &Limits, stop: &Stop) -> Value {
    let analysis = engine.analyze(position, 1, limits, stop, |_| {});
    let at_the_end = || Chances::of(position, position.margin() as f32, true);
    let chances = analysis.lines.first().map_or_else(at_the_end, |best| best.chances);
    let chances = if position.to_move() == Side::First { chances } else { chances.reversed() };
    let ownership = engine.ownership(position, &analysis, stop);
    json!({ "ownership": ownership.rows(), "chance": chances.win, "draw": chances.draw })
}

fn describe_line(line: &Line) -> Value {
    json!({
        "move": line.mv.to_string(),
        "margin": line.margin,
        "proven": line.proven,
        "book": line.from_book,
        "chance": line.chances.win,
        "visits": line.visits,
        "line": codes(&line.line),
    })
}

fn describe_move(reviewed: &ReviewedMove) -> Value {
    let (line, refutation) = match &reviewed.cost {
        Some(cost) => (&cost.best_line, &cost.played_line[1..]),
        None => (&reviewed.best.line, reviewed.refutation()),
    };
    let lost = reviewed.cost.as_ref().map(|cost| cost.ground_lost);
    json!({
        "move": reviewed.mv.to_string(),
        "best": reviewed.best_move().to_string(),
        "loss": reviewed.loss(),
        "proven": reviewed.is_loss_proven(),
        "mark": reviewed.mark().map(Mark::symbol),
        "line": codes(line),
        "refutation": codes(refutation),
        "lost": cell_numbers(lost.unwrap_or_default()),
        "why": reviewed.gist(SIDE_NAMES),
    })
}

fn describe_review(review: &Review, record: &Record) -> Value {
    let value = |(&(margin, proven), chances): (&(f32, bool), &Chances)| json!({ "margin": margin, "proven": proven, "chance": chances.win, "draw": chances.draw });
    json!({
        "values": review.margins.iter().zip(&review.chances).map(value).collect::<Vec<_>>(),
        "verdicts": review.moves.iter().map(describe_move).collect::<Vec<_>>(),
        "turningPoint": review.turning_point,
        "sure": review.is_turning_point_sure,
        "otherTurningPoints": review.other_turning_points,
        "certainFrom": review.certain_from,
        "annotated": review.annotate(record).ok().map(|annotated| annotated.to_sgf()),
    })
}

#[cfg(test)]
mod tests {
    use kado_engine::Options;

    use super::*;

    /// The second side has opened with its monomino, and the first has resigned all the same.
    const RESIGNED: &str = "(;GM[Blokus Duo]RE[W+R];B[f9,e10,f10,g10,f11];W[j5]C[mine])";

    fn request<T: serde::de::DeserializeOwned>(mut fields: Value) -> T {
        (fields["record"], fields["millis"]) = (RESIGNED.into(), 1000.into());
        serde_json::from_value(fields).unwrap()
    }

    fn answer(search: Result<Search, Refusal>) -> Value {
        let mut engine = Engine::new(Options { hash_mib: 4, ..Options::default() });
        let limits = Limits { nodes: Some(300), ..Limits::default() };
        search.unwrap().run(&mut engine, &limits, &Stop::new(), |_| {}).parse().unwrap()
    }

    #[test]
    fn a_review_follows_the_recorded_result_only_on_the_main_line() {
        let main = answer(Search::review(&request(json!({}))));
        assert_eq!(
            (&main["turningPoint"], &main["verdicts"][1]["mark"]),
            (&Value::Null, &json!("??"))
        );
        let annotated = main["annotated"].as_str().unwrap();
        assert!(annotated.contains("C[mine\nPly 2: ") && annotated.contains("RE[W+R]"));

        let other = answer(Search::review(&request(json!({ "line": ["65u0", "aab0"] }))));
        assert_eq!(other["turningPoint"], 2);
        assert!(other["annotated"].as_str().unwrap().contains("C[mine]"));
    }

    #[test]
    fn any_legal_move_is_judged_and_no_other() {
        let judge = |mv| Search::judge(&request(json!({ "line": ["65u0"], "move": mv })));
        let judged = answer(judge("aab0"));
        assert!(judged["loss"].as_f64() > Some(4.0) && judged["line"][0] == judged["best"]);
        assert!(judged["why"].as_str().unwrap().starts_with("Violet answers with the "));
        assert!(judge("11a0").is_err());
    }

    #[test]
    fn an_outlook_is_the_first_sides() {
        let fields = json!({ "record": RESIGNED, "line": ["65u0", "aaa0", "88t0"], "millis": 1 });
        let outlook = answer(Search::outlook(&serde_json::from_value(fields).unwrap()));
        assert!(outlook["chance"].as_f64() > Some(0.8));
        assert_eq!([&outlook["ownership"][4][4], &outlook["ownership"][9][9]], [1.0, -1.0]);
    }
}
