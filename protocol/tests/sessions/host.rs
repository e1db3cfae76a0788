//! The host's end of a connection to a player.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use kado_protocol::{Endpoint, Error};
use kado_rules::Move;

/// How long a test waits for anything before it fails.
pub const PATIENCE: Duration = Duration::from_secs(20);

pub struct Host {
    pub stream: TcpStream,
    outcome: Receiver<Result<(), Error>>,
}

impl Host {
    /// Runs `play` on a thread of its own, and waits for it to connect.
    pub fn accept(play: impl FnOnce(Endpoint) -> Result<(), Error> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string().parse().unwrap();
        let (sender, outcome) = mpsc::channel();
        thread::spawn(move || sender.send(play(Endpoint::connect(address, PATIENCE))));
        let (stream, _) = listener.accept().unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { stream, outcome }
    }

    pub fn send(&mut self, text: &str) {
        self.stream.write_all(text.as_bytes()).unwrap();
    }

    /// The answer to a prompt of the match protocol.
    pub fn ask(&mut self, prompt: &str) -> Move {
        self.send(prompt);
        let mut answer = [0; 4];
        self.stream.read_exact(&mut answer).unwrap();
        str::from_utf8(&answer).unwrap().parse().unwrap()
    }

    /// Closes the connection, and gives what `play` returned.
    pub fn close(self) -> Result<(), Error> {
        drop(self.stream);
        self.outcome.recv_timeout(PATIENCE).expect("the player hangs or has panicked")
    }
}
