//! The threads of a running server: the acceptor, one for each game, and one that reports progress.

use std::net::IpAddr;
use std::sync::Mutex;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use kado_rules::{BySide, Game};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Server;
use super::acceptor::{Acceptor, Arrivals};
use super::lobby::{Lobby, Meeting, TeamKey};
use crate::clock::Clock;
use crate::progress::{self, Progress};
use crate::referee::Referee;
use crate::results::{Folder, GameRecord};
use crate::seat::{Launcher, Seat};
use crate::tally::Tally;
use crate::text::printable;
use crate::{Error, lock};

/// After a game between twins, how long the first has to reconnect before the second is dismissed.
const HEAD_START: Duration = Duration::from_millis(500);
/// The most notices in one report of progress, so that no client can fill the log.
const MAX_NOTICES: usize = 20;

pub(super) struct Run<'a> {
    server: &'a Server,
    folder: &'a Folder,
    partner: Option<Launcher<'a>>,
    state: Mutex<State>,
}

struct State {
    lobby: Lobby,
    tally: Tally,
    last_game: u64,
    under_way: usize,
    seeds: ChaCha8Rng,
    notices: Vec<String>,
    /// The first failure, which stops the server.
    error: Option<Error>,
}

impl<'a> Run<'a> {
    pub fn new(
        server: &'a Server,
        folder: &'a Folder,
        partner: Option<Launcher<'a>>,
        lobby: Lobby,
        tally: Tally,
        last_game: u64,
    ) -> Self {
        let seeds = ChaCha8Rng::seed_from_u64(server.seed.wrapping_add(last_game));
        let state = State {
            lobby,
            tally,
            last_game,
            under_way: 0,
            seeds,
            notices: Vec::new(),
            error: None,
        };
        Self { server, folder, partner, state: Mutex::new(state) }
    }

    pub fn serve(
        &self,
        acceptor: Acceptor<'_>,
        on_progress: &mut impl FnMut(Progress),
    ) -> Result<(), Error> {
        let mut tick = || {
            self.folder.sync().unwrap_or_else(|error| self.fail(error));
            let mut state = lock(&self.state);
            let notices = std::mem::take(&mut state.notices);
            let progress = Progress::new(&state.tally, self.server.games, None, notices);
            drop(state);
            on_progress(progress);
        };
        tick();
        let dispatch = || thread::scope(|scope| self.dispatch(acceptor, scope));
        progress::run_with_ticks([dispatch], tick, |error| self.fail(error));
        lock(&self.state).error.take().map_or(Ok(()), Err)
    }

    fn dispatch<'scope>(
        &'scope self,
        mut acceptor: Acceptor<'_>,
        scope: &'scope Scope<'scope, '_>,
    ) {
        let clients_a_game = if self.partner.is_some() { 1 } else { 2 };
        let wanted = self.server.games.unwrap_or(u64::MAX);
        while !self.server.conditions.interrupt.is_raised() {
            let state = lock(&self.state);
            let (finished, under_way) = (state.tally.games(), state.under_way);
            drop(state);
            if finished >= wanted {
                return;
            }
            acceptor.poll(under_way * clients_a_game, self);
            while let Some((meeting, seed)) = self.begin(wanted) {
                let clients = meeting.teams.map(|team| acceptor.take(team));
                let game = move || {
                    self.play(meeting, clients, seed).unwrap_or_else(|error| self.fail(error));
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, game) {
                    self.fail(Error::system("start a thread")(error));
                }
            }
        }
    }

    /// The next game that may begin, with a seed for the sparring partner.
    fn begin(&self, wanted: u64) -> Option<(Meeting, u32)> {
        let mut state = lock(&self.state);
        let has_room = state.under_way < self.server.concurrency
            && state.tally.games() + (state.under_way as u64) < wanted;
        let meeting = has_room.then(|| state.lobby.next_meeting(Instant::now()))??;
        state.under_way += 1;
        Some((meeting, state.seeds.next_u32() >> 1))
    }

    /// Plays one game. The seat that has no client is the sparring partner's.
    fn play(&self, meeting: Meeting, clients: [Option<Seat>; 2], seed: u32) -> Result<(), Error> {
        let conditions = &self.server.conditions;
        let _reserved = self.partner.as_ref().and_then(Launcher::reserve);
        let [first, second] = clients.map(|client| match (client, &self.partner) {
            (Some(client), _) => Ok(client),
            (None, Some(partner)) => partner.seat(None, seed),
            (None, None) => unreachable!("a team waits only while its client is with the acceptor"),
        });
        let (mut first, mut second) = (first?, second?);
        let names = meeting.teams.map(|team| lock(&self.state).lobby.name(team).to_owned());
        let clock = Clock::new(conditions.clock, conditions.allowances);
        let record = Referee::new(Game::new(conditions.rules, meeting.start), [&clock; 2]).run(
            BySide([&mut first, &mut second]),
            [&names[0], &names[1]],
            |_, _| {},
        )?;
        self.finish(meeting, record)?;
        self.release(meeting.teams, [first, second]);
        Ok(())
    }

    fn finish(&self, meeting: Meeting, record: GameRecord) -> Result<(), Error> {
        let mut state = lock(&self.state);
        let hosts = Some(meeting.teams.map(|team| state.lobby.host(team)));
        let record =
            GameRecord { game: state.last_game + 1, pair: Some(meeting.pair), hosts, ..record };
        self.folder.append(&record)?;
        state.last_game += 1;
        state.under_way -= 1;
        state.lobby.record(&record);
        state.tally.add(0, &record);
        state.notices.extend(record.forfeit_notice());
        Ok(())
    }

    /// Frees each name just before its client hears of the end. Twins, which share an id and an
    /// address, are dismissed one at a time, so that each finds only its own name free on return.
    fn release(&self, teams: [TeamKey; 2], [first, second]: [Seat; 2]) {
        let ended = Instant::now();
        lock(&self.state).lobby.leave(teams[0], Instant::now());
        drop(first);
        let are_twins = lock(&self.state).lobby.are_twins(teams);
        let is_away = || lock(&self.state).lobby.is_away(teams[0]);
        while are_twins && is_away() && ended.elapsed() < HEAD_START {
            thread::sleep(HEAD_START / 100);
        }
        // A client takes the name that was freed last, which must be the first's if it is not back.
        lock(&self.state).lobby.leave(teams[1], ended);
        drop(second);
    }

    /// An interrupt is how a server is meant to end, and no failure.
    fn fail(&self, error: Error) {
        if !matches!(error, Error::Interrupted) {
            lock(&self.state).error.get_or_insert(error);
        }
        self.server.conditions.interrupt.raise();
    }
}

impl Arrivals for Run<'_> {
    fn arrived(&self, id: &str, host: IpAddr) -> TeamKey {
        let mut state = lock(&self.state);
        let team = state.lobby.arrive(id, host, Instant::now());
        tracing::info!("{} is waiting, from {host}", state.lobby.name(team));
        team
    }

    fn dropped(&self, team: Option<TeamKey>, host: IpAddr, cause: &str) {
        let mut state = lock(&self.state);
        if let Some(team) = team {
            state.lobby.leave(team, Instant::now());
        }
        if state.notices.len() < MAX_NOTICES {
            let who = team.map_or("a client", |team| state.lobby.name(team));
            let notice = printable(&format!("{who} from {host} got no game: {cause}"));
            state.notices.push(notice);
        }
    }
}
