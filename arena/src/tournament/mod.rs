//! `kado match`: a schedule of games, played on several threads into a result folder.

mod queue;
mod run;
mod runner;

use std::path::Path;
use std::sync::Mutex;

use kado_base::Shard;
use kado_rules::{Rules, Side};

use crate::entrant::{Entrant, Protocol};
use crate::results::{Folder, Ledger, Manifest, Settings, Stamp, Status};
use crate::schedule::Schedule;
use crate::seat::Launcher;
use crate::stats::Sprt;
use crate::tally::Tally;
use crate::{Conditions, Error, Openings, Progress, Watch};
use queue::Queue;
use run::Run;
use runner::Setup;

/// What a tournament is to play.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// Two or more, with distinct names.
    pub entrants: Vec<Entrant>,
    /// Whether only the first entrant meets the others.
    pub gauntlet: bool,
    /// The side that the first of two entrants keeps to. Otherwise the sides alternate.
    pub side: Option<Side>,
    /// The pairs of games that each pairing plays, or with a `side` the single games.
    pub rounds: u64,
    /// What pairings of GTP engines begin from.
    pub openings: Openings,
    /// Without one, a run that is resumed keeps its seed, shards agree on 0, and any other run
    /// draws one.
    pub seed: Option<u64>,
    /// This machine's share.
    pub shard: Option<Shard>,
    /// The test that ends a match of two entrants.
    pub sprt: Option<Sprt>,
    /// How many games run at once.
    pub concurrency: usize,
    /// Whether an entrant that cannot start is left out, where it would stop the run.
    pub keep_going: bool,
    /// What holds for every game.
    pub conditions: Conditions,
    /// Further options that must not change when the run is resumed.
    pub settings: Settings,
    /// Where its games are shown.
    pub watch: Option<Watch>,
}

impl Tournament {
    /// Plays the games that `folder` lacks. `on_progress` is called several times a second from when
    /// the first game begins or a player is missed; no game ever waits for it.
    pub fn run(&self, folder: &Path, mut on_progress: impl FnMut(Progress)) -> Result<(), Error> {
        loop {
            let stamp = Stamp::of_rulings(folder);
            self.run_until_ruling(folder, stamp, &mut on_progress)?;
            if Stamp::of_rulings(folder) == stamp {
                return Ok(());
            }
        }
    }

    /// A new ruling changes the `stamp`. Then the games under way are finished, and no more begin.
    fn run_until_ruling(
        &self,
        folder: &Path,
        stamp: Stamp,
        on_progress: &mut impl FnMut(Progress),
    ) -> Result<(), Error> {
        let (mut ledger, mut tally) = (Ledger::for_folder(folder)?, Tally::default());
        let names = self.entrants.iter().map(|entrant| entrant.name.as_str());
        tally.enter(names.filter(|name| !ledger.is_withdrawn(name)));
        let (folder, earlier) = Folder::open(folder, |record| {
            if ledger.enter(&record) == Status::Counted {
                tally.add(0, &record);
            }
        })?;

        let kept_seed = earlier.as_ref().and_then(|earlier| earlier.setting("seed"));
        let seed = self.seed.or(kept_seed).or(self.shard.map(|_| 0));
        let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
        let launchers: Vec<_> =
            self.entrants.iter().map(|entrant| Launcher::new(entrant, &self.conditions)).collect();
        let mut manifest = self.manifest(&launchers, seed);
        if let Some(earlier) = earlier {
            let grown = earlier.grown_to(&manifest, &ledger, |name| tally.has_played(name));
            manifest = grown.map_err(|reason| folder.refuse(reason))?;
        }
        folder.describe(&manifest)?;

        let entrants = manifest.entrants.clone();
        let number =
            |it: &Launcher<'_>| entrants.iter().position(|known| known.name == it.entrant.name);
        let launchers = launchers.into_iter().filter(|it| !ledger.is_withdrawn(&it.entrant.name));
        let setup = Setup {
            launchers: launchers.filter_map(|it| Some((number(&it)?, it))).collect(),
            openings: self.openings.shuffled(seed),
            rules: self.conditions.rules,
            seed,
            ledger: &ledger,
            watch: self.watch.as_ref(),
            has_begun: false.into(),
            awaited: Mutex::default(),
        };
        let schedule = manifest.schedule.clone().unwrap_or_else(|| self.schedule());
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let total =
            tally.games().saturating_add(ledger.count_unplayed(&schedule, &entrants, shard));
        let unplayed = ledger.unplayed(&schedule, &entrants, shard);
        let queue = Queue::new(unplayed, tally, self.sprt, ledger.broken_pairs());
        Run::new(self, &setup, &folder, manifest, queue, total).play(stamp, on_progress)
    }

    /// The rules of the run in `folder`, if it has one that can be read.
    pub fn rules_in(folder: &Path) -> Option<Rules> {
        Manifest::read(folder).ok()??.setting("rules")
    }

    /// The openings of the run in `folder`, if they are an earlier version's built-in ones.
    pub fn former_openings_in(folder: &Path) -> Option<Openings> {
        Openings::former_builtin(&Manifest::read(folder).ok()??.setting::<String>("openings")?)
    }

    fn schedule(&self) -> Schedule {
        Schedule::new(self.gauntlet, self.entrants.len(), self.rounds).with_side(self.side)
    }

    fn manifest(&self, launchers: &[Launcher<'_>], seed: u64) -> Manifest {
        let mut settings = self.conditions.settings();
        settings.extend(self.settings.clone());
        settings.insert("seed".into(), seed.to_string());
        if self.entrants.iter().filter(|entrant| entrant.protocol == Protocol::Gtp).count() >= 2 {
            settings.insert("openings".into(), self.openings.identity());
        }
        settings.extend(self.sprt.map(|test| ("sprt".into(), test.to_string())));
        settings.extend(self.gauntlet.then(|| ("gauntlet".into(), "given".into())));
        settings.extend(self.side.map(|side| ("side".into(), side.to_string())));
        let mut manifest =
            Manifest::new(settings, launchers.iter().map(Launcher::identity).collect());
        manifest.schedule = Some(self.schedule());
        manifest.shard = self.shard;
        manifest.twins = twins(launchers);
        manifest.hash_mib.extend(self.conditions.hash_mib);
        manifest
    }
}

/// The names in each group of entrants that cannot be told apart.
fn twins(launchers: &[Launcher<'_>]) -> Vec<Vec<String>> {
    let mut groups: Vec<Vec<&Launcher<'_>>> = Vec::new();
    for launcher in launchers {
        match groups.iter_mut().find(|group| group[0].is_twin_of(launcher)) {
            Some(group) => group.push(launcher),
            None => groups.push(vec![launcher]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups.iter().map(|group| group.iter().map(|it| it.entrant.name.clone()).collect()).collect()
}
