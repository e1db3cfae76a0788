//! What the page asks of Kado, apart from how the request travels. `assets/api/api.js` has the shapes.

mod file;
mod game;
mod line;
mod point;
mod puzzle;
mod search;
mod setup;

use std::fmt::Display;

use kado_engine::Book;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::search::Search;

/// A request that has been read and found sound.
pub enum Reply {
    /// The answer, in JSON.
    Ready(String),
    /// Work whose result is the answer.
    Work(Box<Search>),
}

/// Why a request has no answer.
#[derive(Debug)]
pub struct Refusal {
    /// An HTTP status.
    pub status: u16,
    /// A sentence for the page to show.
    pub reason: String,
}

impl Refusal {
    pub fn new(status: u16, reason: impl Display) -> Self {
        Self { status, reason: reason.to_string() }
    }

    fn bad(reason: impl Display) -> Self {
        Self::new(400, reason)
    }
}

/// Reads the request for `route`, which is the path after `/api/`.
pub fn handle(route: &str, body: &[u8], book: Option<&Book>) -> Result<Reply, Refusal> {
    let search = |search| Reply::Work(Box::new(search));
    Ok(match route {
        "games" => ready(&file::list(body)?),
        "edit" => ready(&game::edit(&parse(body)?)?),
        "annotate" => ready(&line::annotate(&parse(body)?)?),
        "setup" => ready(&setup::read(&parse(body)?)?),
        "line" => ready(&line::follow(parse(body)?)?),
        "book" => ready(&search::look_up(&parse(body)?, book)?),
        "move" => search(Search::choose(&parse(body)?)?),
        "analyze" => search(Search::analyze(&parse(body)?)?),
        "outlook" => search(Search::outlook(&parse(body)?)?),
        "judge" => search(Search::judge(&parse(body)?)?),
        "defend" => search(Search::defend(&parse(body)?)?),
        "review" => search(Search::review(&parse(body)?)?),
        _ => match route.strip_prefix("open/") {
            Some(number) => ready(&file::open(body, number.parse().map_err(Refusal::bad)?)?),
            None => return Err(Refusal::new(404, "Kado knows no such request.")),
        },
    })
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(if error.is_data() { 422 } else { 400 }, error))
}

fn ready(answer: &impl Serialize) -> Reply {
    Reply::Ready(serde_json::to_string(answer).expect("no answer has a map with odd keys"))
}
