//! `kado serve`: a host for any number of match-protocol clients.

mod acceptor;
mod lobby;
mod run;

use std::net::TcpListener;
use std::path::Path;

use kado_protocol::gpcc::Dialect;

use crate::results::{Folder, GameSet, Manifest, Settings};
use crate::seat::Launcher;
use crate::tally::Tally;
use crate::{Conditions, Entrant, Error, Progress};
use acceptor::Acceptor;
use lobby::Lobby;
use run::Run;

/// How a match server runs.
#[derive(Clone, Debug)]
pub struct Server {
    /// What its clients speak.
    pub dialect: Dialect,
    /// It stops when the folder has this many games.
    pub games: Option<u64>,
    /// The sparring partner that every client plays, in place of another client.
    pub opponent: Option<Entrant>,
    /// The source of the opponent's seeds.
    pub seed: u64,
    /// The most connections at once. Further ones wait in the system's queue.
    pub max_clients: usize,
    /// The most games at once.
    pub concurrency: usize,
    /// What holds for every game.
    pub conditions: Conditions,
    /// Further options that must not change when the folder is used again.
    pub settings: Settings,
}

impl Server {
    /// Serves until it has its games or is interrupted, adding to those that `folder` holds.
    /// `on_progress` is called once clients can connect, and then several times a second.
    pub fn run(
        &self,
        listener: TcpListener,
        folder: &Path,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<(), Error> {
        let mut lobby = Lobby::new(self.opponent.as_ref().map(|it| it.name.as_str()));
        let (mut played, mut tally) = (GameSet::default(), Tally::default());
        tally.enter(self.opponent.iter().map(|opponent| opponent.name.as_str()));
        let (folder, earlier) = Folder::open(folder, |record| {
            if played.insert(record.game) {
                lobby.record(&record);
                tally.add(0, &record);
            }
        })?;

        let partner = self.opponent.as_ref().map(|it| Launcher::new(it, &self.conditions));
        let mut settings = self.conditions.settings();
        settings.extend(self.settings.clone());
        settings.insert("dialect".into(), self.dialect.to_string());
        settings.extend(self.opponent.as_ref().map(|it| ("opponent".into(), it.name.clone())));
        let mut manifest =
            Manifest::new(settings, partner.iter().map(Launcher::identity).collect());
        if let Some(earlier) = earlier {
            manifest = earlier.grown_to(&manifest, |_| true).map_err(|why| folder.refuse(why))?;
        }
        if let Some(partner) = partner.as_ref().filter(|partner| !partner.is_remote()) {
            partner.seat(None, 0)?;
        }
        folder.describe(&manifest)?;

        let acceptor = Acceptor::new(self, listener)?;
        Run::new(self, &folder, partner, lobby, tally, played.last())
            .serve(acceptor, &mut on_progress)
    }
}
