//! Reading a request's body within bounds of size, time and memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::api::Refusal;

/// The size of the largest request, and so of the largest record that the page opens.
const MAX_BYTES: u64 = 4 << 20;
/// Enough for any one game. Only a few larger requests are read at a time.
const SMALL_BYTES: u64 = 32 << 10;
const MAX_LARGE_UPLOADS: usize = 4;
/// How long a body may take to arrive, its wait for a turn included.
const UPLOAD_TIME: Duration = Duration::from_secs(15);

pub struct Uploads {
    large: Arc<Semaphore>,
}

/// A whole body. A large one holds its turn until it is dropped.
pub struct Upload {
    bytes: Bytes,
    _turn: Option<OwnedSemaphorePermit>,
}

impl Upload {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Uploads {
    pub fn new() -> Self {
        Self { large: Arc::new(Semaphore::new(MAX_LARGE_UPLOADS)) }
    }

    pub async fn read(&self, body: Body) -> Result<Upload, Refusal> {
        let too_large =
            || Refusal::new(413, format!("The limit is {} MiB a request.", MAX_BYTES >> 20));
        let size = body.size_hint();
        if size.lower() > MAX_BYTES {
            return Err(too_large());
        }
        let read = async {
            let is_small = size.upper().is_some_and(|bytes| bytes <= SMALL_BYTES);
            let turn = if is_small { None } else { self.large.clone().acquire_owned().await.ok() };
            // Otherwise the read fails only if the client has gone, and then nobody hears why.
            let bytes = axum::body::to_bytes(body, MAX_BYTES as usize).await;
            Ok(Upload { bytes: bytes.map_err(|_| too_large())?, _turn: turn })
        };
        let late = |_| Refusal::new(408, "The request took too long to arrive.");
        tokio::time::timeout(UPLOAD_TIME, read).await.map_err(late)?
    }
}
