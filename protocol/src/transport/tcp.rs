//! Finding a peer over TCP. A connection counts only once the peer has spoken on it.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, ErrorKind};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::ReadBuf;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::{Address, Link};
use crate::{Error, sys};

const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// How many connections may wait without having spoken. The oldest makes way for the next.
const MAX_SILENT: usize = 64;

/// Makes connections to one server.
#[derive(Debug)]
pub(crate) struct Dialer {
    pub address: Address,
    pub retry_time: Duration,
}

impl Dialer {
    /// A connection on which the server has spoken. To be accepted is not enough: a container's
    /// port forwarder accepts while nothing listens behind it, and so does a host that is exiting.
    pub async fn dial(&self) -> Result<Link, Error> {
        tracing::info!("connecting to {}, for up to {:?}", self.address, self.retry_time);
        let mut cause = ErrorKind::TimedOut.into();
        let attempts = async {
            loop {
                if let Some(stream) = self.attempt(&mut cause).await {
                    return stream;
                }
                sleep(RETRY_PAUSE).await;
            }
        };
        let Ok(stream) = timeout(self.retry_time, attempts).await else {
            let address = self.address.clone();
            return Err(Error::Connect { address, waited: self.retry_time, source: cause });
        };
        tracing::info!("connected to {}", self.address);
        Ok(Link::tcp(stream, Duration::MAX))
    }

    /// Keeps `cause` saying why there is no connection yet, since it may be cancelled at any time.
    async fn attempt(&self, cause: &mut io::Error) -> Option<TcpStream> {
        let connected = TcpStream::connect(self.address.parts()).await;
        let stream = connected.map_err(|error| *cause = error).ok()?;
        // Retrying a free port on loopback can connect a socket to itself.
        if stream.local_addr().ok() == stream.peer_addr().ok() {
            return None;
        }
        tune(&stream);
        *cause = io::Error::other("it accepted the connection, but sent nothing");
        poll_fn(|context| poll_spoken(&stream, context)).await.then_some(stream)
    }
}

/// Listens, and hands out clients as they speak, so that one that never does holds up nobody.
pub(crate) struct Lobby {
    listener: TcpListener,
    silent: VecDeque<TcpStream>,
    idle_time: Duration,
}

impl Lobby {
    pub async fn open(address: Address, idle_time: Duration) -> Result<Self, Error> {
        let bound = address.bind().await.and_then(|bound| Ok((bound.local_addr()?, bound)));
        let (local, listener) = bound.map_err(|source| Error::Listen { address, source })?;
        tracing::info!("listening on {local}");
        Ok(Self { listener, silent: VecDeque::new(), idle_time })
    }

    pub async fn next_client(&mut self) -> Link {
        loop {
            tokio::select! {
                biased;
                stream = poll_fn(|context| poll_speaker(&mut self.silent, context)) => {
                    return Link::tcp(stream, self.idle_time);
                }
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, peer)) => {
                        tracing::info!("{peer} has connected");
                        tune(&stream);
                        if self.silent.len() == MAX_SILENT {
                            self.silent.pop_front();
                        }
                        self.silent.push_back(stream);
                    }
                    Err(error) => {
                        tracing::warn!("cannot accept a client: {error}");
                        // The cause may be a lack of file descriptors.
                        self.silent.pop_front();
                        sleep(RETRY_PAUSE).await;
                    }
                },
            }
        }
    }
}

/// Takes out the oldest stream that has spoken, dropping any before it that have closed.
fn poll_speaker(streams: &mut VecDeque<TcpStream>, context: &mut Context) -> Poll<TcpStream> {
    let mut index = 0;
    while let Some(stream) = streams.get(index) {
        let Poll::Ready(spoken) = poll_spoken(stream, context) else {
            index += 1;
            continue;
        };
        if let Some(stream) = streams.remove(index).filter(|_| spoken) {
            return Poll::Ready(stream);
        }
    }
    Poll::Pending
}

/// True once there is a byte to read, and false if the peer closes first.
fn poll_spoken(stream: &TcpStream, context: &mut Context) -> Poll<bool> {
    stream.poll_peek(context, &mut ReadBuf::new(&mut [0])).map(|count| matches!(count, Ok(1..)))
}

/// Sends small writes without delay, and notices a peer that has vanished.
fn tune(stream: &TcpStream) {
    if let Err(error) = stream.set_nodelay(true).and_then(|()| sys::keep_alive(stream)) {
        tracing::warn!("cannot set the connection's options: {error}");
    }
}
