//! Accepting connections, with bounds on how many are open and how long they may idle.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::{AbortHandle, JoinSet};

/// Half of the usual limit on a process's open files.
const MAX_CONNECTIONS: usize = 512;
/// How long a connection may go without a whole request head.
const IDLE_TIME: Duration = Duration::from_secs(10);
const MAX_BUFFER_BYTES: usize = 64 << 10;
/// Gives a closed connection's task the time to free its file.
const RETRY_PAUSE: Duration = Duration::from_millis(2);

/// Serves every connection with `app`. When there are too many, or the system has no file left
/// for another, the oldest is closed: a newcomer always gets in, and the page asks again by itself.
pub async fn accept(listener: TcpListener, app: Router) -> Infallible {
    accept_up_to(MAX_CONNECTIONS, listener, app).await
}

async fn accept_up_to(most: usize, listener: TcpListener, app: Router) -> Infallible {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(MAX_BUFFER_BYTES);
    let mut tasks = JoinSet::new();
    let mut by_age: VecDeque<AbortHandle> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        while tasks.try_join_next().is_some() {}
        by_age.retain(|task| !task.is_finished());
        if (accepted.is_err() || by_age.len() >= most)
            && let Some(oldest) = by_age.pop_front()
        {
            oldest.abort();
        }
        match accepted {
            Ok((stream, _)) => {
                let service = TowerToHyperService::new(app.clone());
                by_age.push_back(tasks.spawn(http.serve_connection(TokioIo::new(stream), service)));
            }
            Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;

    #[tokio::test]
    async fn the_oldest_connection_makes_way_for_a_new_one() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(accept_up_to(2, listener, Router::new()));
        let mut streams = Vec::new();
        for _ in 0..3 {
            streams.push(TcpStream::connect(address).await.unwrap());
        }
        for (stream, is_served) in streams.iter_mut().rev().zip([true, true, false]) {
            let sent = stream.write_all(b"GET / HTTP/1.1\r\n\r\n").await;
            assert_eq!(sent.is_ok() && stream.read_u8().await.is_ok(), is_served);
        }
    }
}
