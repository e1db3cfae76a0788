//! What the page asks of the server. A refusal is a sentence, for the page to show.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use kado_engine::{Level, Limits, Line};
use kado_rules::record::{self, Fault, Record, Tag};
use kado_rules::{Move, Side};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::game::GameView;
use crate::pool::{Pool, PoolError};

/// No search takes longer, unless the command line says so.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(10);
const MAX_LINES: usize = 10;

type Refusal = (StatusCode, String);

struct Server {
    pool: Pool,
    limits: Limits,
}

pub fn routes(pool: Pool, limits: Limits) -> Router {
    Router::new()
        .route("/api/open/{game}", post(open))
        .route("/api/edit", post(edit))
        .route("/api/move", post(choose))
        .route("/api/analyze", post(analyze))
        .with_state(Arc::new(Server { pool, limits }))
}

fn bad(reason: impl Display) -> Refusal {
    (StatusCode::BAD_REQUEST, reason.to_string())
}

#[allow(clippy::needless_pass_by_value, reason = "it is given to map_err")]
fn unavailable(error: PoolError) -> Refusal {
    (StatusCode::SERVICE_UNAVAILABLE, error.to_string())
}

/// A point in a game: by default its end.
#[derive(Deserialize)]
struct Point {
    record: String,
    ply: Option<usize>,
}

impl Point {
    fn record(&self) -> Result<Record, Refusal> {
        let text = record::normalize(&self.record).map_err(bad)?;
        let first = record::games(&text, None).next();
        let mut record = first.ok_or_else(|| bad(Fault::NoGame))?.map_err(bad)?;
        record.truncate(self.ply.unwrap_or(usize::MAX));
        Ok(record)
    }
}

/// Reads one game of a file, counted from 1, and tells how many there are.
async fn open(Path(number): Path<usize>, file: Bytes) -> Result<Json<Value>, Refusal> {
    let read = move || {
        let text = record::decode(&file).map_err(bad)?;
        let (mut wanted, mut count) = (None, 0);
        for game in record::games(&text, None) {
            count += 1;
            if count == number {
                wanted = Some(game.map_err(bad)?);
            }
        }
        let record =
            wanted.ok_or_else(|| bad(format!("the file's games run from 1 to {count}")))?;
        Ok(Json(json!({ "game": GameView::new(record), "count": count })))
    };
    tokio::task::spawn_blocking(read).await.map_err(bad)?
}

#[derive(Deserialize)]
struct Edit {
    #[serde(flatten)]
    point: Point,
    play: Option<String>,
    players: Option<[String; 2]>,
}

/// Cuts a game at a point, and plays a move or names the players.
async fn edit(Json(edit): Json<Edit>) -> Result<Json<GameView>, Refusal> {
    let mut record = edit.point.record()?;
    if let Some(code) = edit.play {
        let mv = record::read_move(&code).map_err(bad)?;
        record.game.play(mv).map_err(|rule| bad(format!("{mv} is illegal: {rule}")))?;
    }
    record
        .tags
        .extend(Side::BOTH.map(Tag::player).into_iter().zip(edit.players.into_iter().flatten()));
    Ok(Json(GameView::new(record)))
}

#[derive(Deserialize)]
struct Choose {
    #[serde(flatten)]
    point: Point,
    level: u8,
}

async fn choose(
    State(server): State<Arc<Server>>,
    Json(request): Json<Choose>,
) -> Result<Json<String>, Refusal> {
    let position = *request.point.record()?.game.position();
    let level = Level::new(request.level).ok_or_else(|| bad("levels run from 1 to 9"))?;
    let move_time = server.limits.move_time.or(Some(MAX_SEARCH_TIME));
    let limits = Limits { move_time, clock: None, ..server.limits };
    let search = server.pool.run(move |engine, stop| {
        engine.set_level(Some(level));
        engine.choose(&position, &limits, Instant::now(), stop)
    });
    Ok(Json(search.await.map_err(unavailable)?.mv.to_string()))
}

#[derive(Deserialize)]
struct Analyze {
    #[serde(flatten)]
    point: Point,
    top: usize,
    millis: u64,
}

async fn analyze(
    State(server): State<Arc<Server>>,
    Json(request): Json<Analyze>,
) -> Result<Json<Vec<Value>>, Refusal> {
    let position = *request.point.record()?.game.position();
    let time = Duration::from_millis(request.millis).min(MAX_SEARCH_TIME);
    let limits = Limits { move_time: Some(time), ..Limits::default() };
    let search = server.pool.run(move |engine, stop| {
        engine.set_level(None);
        engine.analyze(&position, request.top.min(MAX_LINES), &limits, stop, |_| {})
    });
    let describe = |line: &Line| {
        json!({
            "move": line.mv.to_string(),
            "margin": line.margin,
            "proven": line.proven,
            "book": line.from_book,
            "line": line.line.iter().map(Move::to_string).collect::<Vec<_>>(),
        })
    };
    Ok(Json(search.await.map_err(unavailable)?.lines.iter().map(describe).collect()))
}
