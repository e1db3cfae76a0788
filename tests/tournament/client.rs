//! A client of the match server that answers at once.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use kado_rules::{Game, Move, Rules, Start};

/// A connection whose hello has been read.
pub struct Client(pub TcpStream);

impl Client {
    pub fn connect(server: SocketAddr) -> Option<Self> {
        let mut client = Self(TcpStream::connect(server).ok()?);
        client.0.set_read_timeout(Some(Duration::from_mins(2))).unwrap();
        assert_eq!(client.read(1)?, "0");
        Some(client)
    }

    /// Connects and answers the hello, unless the server has gone.
    pub fn greet(server: SocketAddr, id: &str) -> Option<Self> {
        let mut client = Self::connect(server)?;
        client.0.write_all(format!("1{id}").as_bytes()).ok()?;
        Some(client)
    }

    pub fn read(&mut self, count: usize) -> Option<String> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).ok().map(|()| String::from_utf8(bytes).unwrap())
    }

    /// Plays in the dialect of 2014 until the `9`. Each move is the `choice`th in the list, and
    /// takes `delay`.
    pub fn play(mut self, choice: usize, delay: Duration) -> Option<()> {
        let mut game = Game::new(Rules::Icfpt, Start::TopLeft);
        loop {
            let kind = self.read(1)?;
            if kind == "9" {
                return Some(());
            } else if kind != "4" {
                let ours = if self.read(1)? == "5" { Start::TopLeft } else { Start::BottomRight };
                game = Game::new(Rules::Icfpt, if kind == "2" { ours } else { !ours });
            }
            if kind != "2" {
                game.play(self.read(4)?.parse().unwrap()).unwrap();
            }
            let placements = game.position().placements();
            let mv = Move::from(placements.iter().nth(choice % placements.len().max(1)));
            game.play(mv).unwrap();
            std::thread::sleep(delay);
            self.0.write_all(mv.to_string().as_bytes()).ok()?;
        }
    }
}
