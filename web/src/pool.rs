//! A fixed number of engines, lent to requests.

use std::sync::{Arc, Mutex, PoisonError};

use kado_engine::{Engine, Options, Stop};
use tokio::sync::Semaphore;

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
    admitted: Semaphore,
}

/// Stops a search whose client has left: the server drops the request's future then.
struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Pool {
    pub fn new(options: Options, searches: usize) -> Self {
        let searches = searches.max(1);
        Self {
            options,
            idle: Arc::default(),
            running: Arc::new(Semaphore::new(searches)),
            admitted: Semaphore::new(searches + MAX_WAITING),
        }
    }

    /// Runs `search` on a thread of its own. Dropping the future stops the search.
    pub async fn run<T: Send + 'static>(
        &self,
        search: impl FnOnce(&mut Engine, &Stop) -> T + Send + 'static,
    ) -> Result<T, PoolError> {
        let _place = self.admitted.try_acquire().map_err(|_| PoolError::Busy)?;
        let turn = self.running.clone().acquire_owned().await.map_err(|_| PoolError::Failed)?;
        let waiter = StopOnDrop(Stop::new());
        let (stop, idle, options) = (waiter.0.clone(), self.idle.clone(), self.options.clone());
        let thread = tokio::task::spawn_blocking(move || {
            let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
            let spare = idle().pop();
            let mut engine = spare.unwrap_or_else(|| Engine::new(options));
            let found = search(&mut engine, &stop);
            idle().push(engine);
            drop(turn);
            found
        });
        thread.await.map_err(|_| PoolError::Failed)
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
            requests.spawn(async move { pool.run(until_stopped).await });
        }
        while pool.admitted.available_permits() > 0 {
            tokio::task::yield_now().await;
        }
        assert_eq!(pool.run(|_, _| ()).await, Err(PoolError::Busy));
        requests.shutdown().await;
        let next = tokio::time::timeout(Duration::from_secs(20), pool.run(|_, _| 7)).await;
        assert_eq!(next, Ok(Ok(7)));
    }
}
