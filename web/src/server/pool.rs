//! A fixed number of engines, lent to requests.

use std::sync::{Arc, Mutex, PoisonError};

use kado_engine::{Engine, Options, Stop};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

/// How many requests may wait for an engine. Any more are turned away.
const MAX_WAITING: usize = 8;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoolError {
    #[error("Kado is busy with other searches.")]
    Busy,
    #[error("The search failed.")]
    Failed,
}

pub struct Pool {
    options: Options,
    idle: Arc<Mutex<Vec<Engine>>>,
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

/// A search under way. Dropping it stops the search, as the server does when a client leaves.
pub struct Running<T> {
    stop: Stop,
    thread: JoinHandle<T>,
}

impl<T> Running<T> {
    pub async fn finish(mut self) -> Result<T, PoolError> {
        (&mut self.thread).await.map_err(|_| PoolError::Failed)
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

impl Pool {
    pub fn new(options: Options, searches: usize) -> Self {
        let searches = searches.max(1);
        Self {
            options,
            idle: Arc::default(),
            running: Arc::new(Semaphore::new(searches)),
            admitted: Arc::new(Semaphore::new(searches + MAX_WAITING)),
        }
    }

    /// Waits for an engine, and starts `search` on a thread of its own.
    pub async fn start<T: Send + 'static>(
        &self,
        search: impl FnOnce(&mut Engine, &Stop) -> T + Send + 'static,
    ) -> Result<Running<T>, PoolError> {
        let place = self.admitted.clone().try_acquire_owned().map_err(|_| PoolError::Busy)?;
        let turn = self.running.clone().acquire_owned().await.map_err(|_| PoolError::Failed)?;
        let switch = Stop::new();
        let (stop, idle, options) = (switch.clone(), self.idle.clone(), self.options.clone());
        let thread = tokio::task::spawn_blocking(move || {
            let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let spare = idle().pop();
            let mut engine = spare.unwrap_or_else(|| Engine::new(options));
            let found = search(&mut engine, &stop);
            idle().push(engine);
            drop((turn, place));
            found
        });
        Ok(Running { stop: switch, thread })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn until_stopped(_: &mut Engine, stop: &Stop) {
        while !stop.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[tokio::test]
    async fn a_full_queue_refuses_until_its_requests_are_dropped() {
        let pool = Arc::new(Pool::new(Options::default(), 1));
        let mut requests = tokio::task::JoinSet::new();
        for pool in vec![pool.clone(); 1 + MAX_WAITING] {
            requests.spawn(async move { pool.start(until_stopped).await?.finish().await });
        }
        while pool.admitted.available_permits() > 0 {
            tokio::task::yield_now().await;
        }
        assert_eq!(pool.start(|_, _| ()).await.err(), Some(PoolError::Busy));
        requests.shutdown().await;
        let next = async { pool.start(|_, _| 7).await?.finish().await };
        let next = tokio::time::timeout(Duration::from_secs(20), next).await;
        assert_eq!(next, Ok(Ok(7)));
    }
}
