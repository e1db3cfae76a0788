//! Connections that are not yet in a game. One thread serves them all, so a client that says
//! nothing costs a descriptor and no more.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::{IpAddr, TcpListener};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use super::Server;
use super::lobby::TeamKey;
use crate::Error;
use crate::fault::Fault;
use crate::interrupt::POLL_INTERVAL;
use crate::link::Link;
use crate::seat::{GpccPlayer, Seat};
use crate::sys::{lengthen_queue, wait_for};

/// The most that is read from a client before its game. Any more stays in the system's buffer.
const MAX_UNASKED: usize = 1024;
/// When the server is full, a client that has not said hello in this time is dropped.
const CROWDED_HELLO: Duration = Duration::from_secs(1);

/// Hears of clients that come and go before their game.
pub(super) trait Arrivals {
    /// A client has said hello. The error says why it is turned away.
    fn arrived(&self, id: &str, host: IpAddr) -> Result<TeamKey, String>;
    /// A client has gone without a game; one that had said hello is `team`.
    fn dropped(&self, team: Option<TeamKey>, host: IpAddr, cause: &str);
}

struct Client {
    link: Link,
    player: GpccPlayer,
    host: IpAddr,
    since: Instant,
    bytes_read: usize,
    team: Option<TeamKey>,
}

pub(super) struct Acceptor<'a> {
    server: &'a Server,
    listener: TcpListener,
    /// The oldest first.
    clients: VecDeque<Client>,
}

impl<'a> Acceptor<'a> {
    pub fn new(server: &'a Server, listener: TcpListener) -> Result<Self, Error> {
        listener.set_nonblocking(true).map_err(Error::system("listen"))?;
        lengthen_queue(&listener).map_err(Error::system("listen"))?;
        Ok(Self { server, listener, clients: VecDeque::new() })
    }

    /// Waits briefly for connections and bytes, and handles them. `playing` clients are in games.
    pub fn poll(&mut self, playing: usize, arrivals: &impl Arrivals) {
        let room = self.server.max_clients.saturating_sub(playing);
        let is_open = self.clients.len() < room || self.idlest().is_some();
        let read = self.clients.iter().filter(|client| client.is_read());
        let sources = read.map(|client| client.link.source());
        let sources: Vec<_> = sources.chain(is_open.then(|| (&self.listener).into())).collect();
        let mut ready = wait_for(&sources, POLL_INTERVAL.as_millis() as u8).into_iter();

        for mut client in mem::take(&mut self.clients) {
            let is_readable = client.is_read() && ready.next() == Some(true);
            match self.read_from(&mut client, is_readable, arrivals) {
                Ok(()) => self.clients.push_back(client),
                Err(fault) => arrivals.dropped(client.team, client.host, &fault.cause),
            }
        }
        if ready.next() == Some(true) {
            if self.clients.len() >= room
                && let Some(idle) = self.idlest().and_then(|at| self.clients.remove(at))
            {
                arrivals.dropped(None, idle.host, "it was silent while the server was full");
            }
            let free = room.saturating_sub(self.clients.len());
            let accepted: Vec<_> = iter::from_fn(|| self.accept()).take(free).collect();
            self.clients.extend(accepted);
        }
    }

    /// Hands over a waiting team's newest connection, and closes any others: a machine that was
    /// restarted leaves its old one open, with nobody to answer on it.
    pub fn take(&mut self, team: TeamKey) -> Option<Seat> {
        let at = self.clients.iter().rposition(|client| client.team == Some(team))?;
        let newest = self.clients.remove(at);
        self.clients.retain(|client| client.team != Some(team));
        newest.map(|client| Seat::client(client.player, client.link))
    }

    fn read_from(
        &self,
        client: &mut Client,
        is_readable: bool,
        arrivals: &impl Arrivals,
    ) -> Result<(), Fault> {
        let is_overdue = client.team.is_none()
            && client.since.elapsed() > self.server.conditions.allowances.start;
        if !is_readable && !is_overdue {
            return Ok(());
        }
        let mut buffer = [0; MAX_UNASKED];
        let count = client.link.read_now(&mut buffer)?;
        client.bytes_read += count;
        if client.team.is_some() {
            client.player.push(&buffer[..count]);
        } else if let Some(id) = client.player.read_hello(&buffer[..count])? {
            client.team = Some(arrivals.arrived(&id, client.host).map_err(Fault::illegal)?);
        } else if is_overdue || !client.is_read() {
            return Err(Fault::illegal("it did not answer the hello"));
        }
        Ok(())
    }

    fn accept(&self) -> Option<Client> {
        let accepted = self.listener.accept().inspect_err(|error| {
            // Out of descriptors, the listener stays readable, and this thread would spin.
            if error.kind() != ErrorKind::WouldBlock {
                thread::sleep(POLL_INTERVAL);
            }
        });
        let (stream, address) = accepted.ok()?;
        let mut link = Link::socket(stream, self.server.conditions.interrupt.clone()).ok()?;
        let player = GpccPlayer::send_hello(&mut link, self.server.dialect).ok()?;
        let host = address.ip().to_canonical();
        Some(Client { link, player, host, since: Instant::now(), bytes_read: 0, team: None })
    }

    fn idlest(&self) -> Option<usize> {
        self.clients.iter().position(|it| it.team.is_none() && it.since.elapsed() > CROWDED_HELLO)
    }
}

impl Client {
    /// Whether the acceptor still reads from it.
    fn is_read(&self) -> bool {
        self.bytes_read < MAX_UNASKED
    }
}
