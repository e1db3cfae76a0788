//! `/api/`: from HTTP to the handler, and from a search to an engine of the pool.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use kado_engine::{Book, Limits, Options};
use tokio::sync::mpsc;

use super::pool::{Pool, PoolError};
use super::uploads::Uploads;
use crate::api::{self, Refusal, Reply, Search};

struct Api {
    book: Option<Arc<Book>>,
    limits: Limits,
    pool: Pool,
    uploads: Uploads,
}

pub fn api(engine: Options, limits: Limits, searches: usize) -> Router {
    let book = engine.book.clone();
    let api = Api { book, limits, pool: Pool::new(engine, searches), uploads: Uploads::new() };
    Router::new().route("/api/{*route}", post(answer)).with_state(Arc::new(api))
}

async fn answer(
    State(api): State<Arc<Api>>,
    Path(route): Path<String>,
    body: Body,
) -> Result<Response, Refusal> {
    let (upload, book, limits) = (api.uploads.read(body).await?, api.book.clone(), api.limits);
    let handle = move || api::handle(&route, upload.bytes(), book.as_deref());
    let reply = tokio::task::spawn_blocking(handle).await.map_err(|_| PoolError::Failed)??;
    let json = match reply {
        Reply::Ready(json) => json,
        Reply::Work(work) if work.has_progress() => {
            return stream(&api, work).await;
        }
        Reply::Work(work) => {
            let running = api.pool.start(move |engine, stop| work.run(engine, &limits, stop, drop));
            running.await?.finish().await?
        }
    };
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

/// Sends a line with the share that is done after each step, and then one with the answer.
async fn stream(api: &Api, work: Box<Search>) -> Result<Response, Refusal> {
    let (sender, receiver) = mpsc::unbounded_channel();
    let limits = api.limits;
    let running = api.pool.start(move |engine, stop| {
        // A line fails to be sent only when the client has gone, which also stops the search.
        let send = |line: String| _ = sender.send(line + "\n");
        send(work.run(engine, &limits, stop, |share| send(share.to_string())));
    });
    let lines = futures_util::stream::unfold((receiver, running.await?), async |mut state| {
        Some((Ok::<_, Infallible>(state.0.recv().await?), state))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

impl From<PoolError> for Refusal {
    fn from(error: PoolError) -> Self {
        Self::new(503, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::BAD_REQUEST);
        (status, self.reason).into_response()
    }
}
