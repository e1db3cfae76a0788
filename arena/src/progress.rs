//! How a run is going.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::Error;
use crate::stats::Sprt;
use crate::tally::{Results, Tally};
use crate::text::{listed, printable};

/// How often a run reports its progress and flushes its games to the disk.
const INTERVAL: Duration = Duration::from_millis(250);
/// How long a player has to connect again before it is called missing.
pub(crate) const RETURN_TIME: Duration = Duration::from_secs(1);

/// The state of a running tournament or server.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The finished games that count, with those of earlier runs.
    pub games: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
    /// The result so far, in a few words.
    pub standing: String,
    /// What has happened since the last report, a line each.
    pub notices: Vec<String>,
    /// The standings, from the first place down.
    pub(crate) table: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub place: String,
    pub name: String,
    pub results: Results,
    pub presence: Presence,
}

/// A player's name, and where it is.
pub(crate) type Attendance = (String, Presence);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Playing,
    /// It is there, and has no game.
    Waiting,
    /// It is not connected, and has games to play.
    Missing,
    /// It is not connected, and need not be.
    Away,
    /// It has played all its games of a roster.
    Finished,
    /// It cannot start.
    LeftOut,
    Withdrawn,
}

impl Progress {
    pub(crate) fn new(
        tally: &Tally,
        attendance: Vec<Attendance>,
        total: Option<u64>,
        sprt: Option<Sprt>,
        notices: Vec<String>,
    ) -> Self {
        let table = table(tally, attendance);
        let mut standing = String::new();
        if let Some(duel) = tally.duel() {
            standing = duel.results.to_string();
            // Pairs that all ended alike say nothing about the error.
            let error = duel.pairs.elo_error().filter(|&error| error > 0.0);
            if let Some((elo, error)) = duel.pairs.elo().zip(error) {
                let _ = write!(standing, ", {elo:+.0} ± {error:.0} Elo");
            }
            if let Some(test) = sprt {
                let _ = write!(standing, ", LLR {:+.2}", test.llr(&duel.pairs));
            }
        } else if let Some(Row { name, results, .. }) = table.iter().find(|row| row.place == "1") {
            standing = printable(&format!("{name} leads with {results}"));
        }
        Self { games: tally.games(), total, standing, notices, table }
    }

    /// Who is playing, waiting and missing, as in "playing: AA, BB; missing: CC".
    pub fn attendance(&self) -> String {
        let group = |presence| Some(format!("{presence}: {}", self.names(presence)?));
        let groups = [Presence::Missing, Presence::Waiting, Presence::Playing].map(group);
        groups.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// A sentence that names the missing teams, if there are any.
    pub fn waiting_for(&self) -> Option<String> {
        self.names(Presence::Missing).map(|names| format!("Waiting for {names}."))
    }

    fn names(&self, presence: Presence) -> Option<String> {
        let rows = self.table.iter().filter(|row| row.presence == presence);
        let mut names: Vec<String> = rows.map(|row| printable(&row.name)).collect();
        names.sort();
        (!names.is_empty()).then(|| listed(&names))
    }
}

/// Players with no games come last, in the order of `attendance`.
fn table(tally: &Tally, attendance: Vec<Attendance>) -> Vec<Row> {
    let places = tally.ranking(&(0..tally.players.len()).collect::<Vec<_>>());
    let ranked = places.iter().enumerate().filter(|(_, place)| place.rank.is_some());
    let ranked: HashMap<usize, usize> = ranked.map(|(at, place)| (place.player, at)).collect();
    let row = |(name, presence): Attendance| {
        let player = tally.index_of(&name);
        let at = player.and_then(|player| ranked.get(&player).copied());
        let place = at.map_or("-".into(), |at| places[at].label());
        let results = player.map(|player| tally.players[player].results).unwrap_or_default();
        (at.unwrap_or(usize::MAX), Row { place, name, results, presence })
    };
    let mut rows: Vec<(usize, Row)> = attendance.into_iter().map(row).collect();
    rows.sort_by_key(|&(at, _)| at);
    rows.into_iter().map(|(_, row)| row).collect()
}

impl fmt::Display for Presence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Playing => "playing",
            Self::Waiting => "waiting",
            Self::Missing => "missing",
            Self::Away => "away",
            Self::Finished => "finished",
            Self::LeftOut => "left out",
            Self::Withdrawn => "withdrawn",
        })
    }
}

/// Runs each job on a thread, and calls `tick` on this one at intervals and when all are done.
/// A thread that cannot start is reported to `fail`, which must make the others stop.
pub(crate) fn run_with_ticks(
    jobs: impl IntoIterator<Item = impl FnOnce() + Send>,
    mut tick: impl FnMut(),
    fail: impl FnOnce(Error),
) {
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last job drops its end.
        let (working, all_done) = mpsc::channel::<()>();
        let spawned = jobs.into_iter().try_for_each(|job| {
            let working = working.clone();
            let job = move || {
                job();
                drop(working);
            };
            thread::Builder::new().spawn_scoped(scope, job).map(drop)
        });
        drop(working);
        spawned.map_err(Error::system("start a thread")).unwrap_or_else(fail);
        while all_done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            tick();
        }
    });
    tick();
}
