//! Who the clients are, and which of them are there.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Instant;

use crate::entrant::free_name;
use crate::progress::RETURN_TIME;

/// A team's index in the lobby.
pub(super) type TeamKey = usize;

#[derive(Debug)]
struct Team {
    name: String,
    /// On a roster, a client is known by this alone.
    listed_id: Option<String>,
    /// The sparring partner has none.
    host: Option<IpAddr>,
    /// Its connections that wait for a game. Only a listed team can have several.
    connections: usize,
    /// Its games under way. Only the sparring partner can have several.
    games: usize,
    /// When it last came or went, in this run.
    since: Option<Instant>,
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    teams: Vec<Team>,
    by_name: HashMap<String, TeamKey>,
    /// The sparring partner, whom every client meets in place of another client.
    pub partner: Option<TeamKey>,
    has_roster: bool,
}

impl Lobby {
    pub fn with_partner(name: &str) -> Self {
        let mut lobby = Self::default();
        lobby.partner = Some(lobby.register(name, None));
        lobby
    }

    /// A lobby for these ids and names alone. A team's key is its place among them.
    pub fn with_roster<'a>(teams: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut lobby = Self { has_roster: true, ..Self::default() };
        for (id, name) in teams {
            let team = lobby.register(name, None);
            lobby.teams[team].listed_id = Some(id.to_owned());
        }
        lobby
    }

    pub fn has_roster(&self) -> bool {
        self.has_roster
    }

    pub fn keys(&self) -> impl Iterator<Item = TeamKey> + use<> {
        0..self.teams.len()
    }

    pub fn name(&self, team: TeamKey) -> &str {
        &self.teams[team].name
    }

    /// How many teams come before it in the order of their names.
    pub fn place_by_name(&self, team: TeamKey) -> usize {
        self.keys().filter(|&other| self.name(other) < self.name(team)).count()
    }

    pub fn host(&self, team: TeamKey) -> Option<IpAddr> {
        self.teams[team].host
    }

    /// The team of this name, which is added if it is new.
    pub fn register(&mut self, name: &str, host: Option<IpAddr>) -> TeamKey {
        *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            let name = name.to_owned();
            self.teams.push(Team {
                name,
                listed_id: None,
                host,
                connections: 0,
                games: 0,
                since: None,
            });
            self.teams.len() - 1
        })
    }

    /// The team of a client that has said hello, unless the roster lacks its id.
    ///
    /// Without a roster, it is a team that is away, if one has its id and host: of several, the
    /// last to have left. Otherwise it is a new team.
    pub fn identify(&mut self, id: &str, host: IpAddr) -> Option<TeamKey> {
        if self.has_roster {
            // A withdrawn team may have left its id to a later one.
            return self.teams.iter().rposition(|team| team.listed_id.as_deref() == Some(id));
        }
        let returning = self.keys().filter(|&team| {
            self.is_away(team) && self.host(team) == Some(host) && self.name(team).starts_with(id)
        });
        returning.min_by_key(|&team| Reverse(self.teams[team].since)).or_else(|| {
            Some(self.register(&free_name(id, |name| self.by_name.contains_key(name)), Some(host)))
        })
    }

    /// Counts a connection that waits, and says whether it is the team's first in this run.
    pub fn connect(&mut self, team: TeamKey, host: IpAddr, now: Instant) -> bool {
        let team = &mut self.teams[team];
        team.connections += 1;
        team.host = Some(host);
        team.since.replace(now).is_none()
    }

    /// A waiting connection has gone.
    pub fn disconnect(&mut self, team: TeamKey, now: Instant) {
        self.teams[team].connections -= 1;
        self.teams[team].since = Some(now);
    }

    /// The team's newest connection goes to a game, and any others are closed.
    pub fn seat(&mut self, team: TeamKey) {
        self.teams[team].connections = 0;
        self.teams[team].games += 1;
    }

    /// The team's game is over.
    pub fn release(&mut self, team: TeamKey, now: Instant) {
        self.teams[team].games -= 1;
        self.teams[team].since = Some(now);
    }

    /// The teams that could begin a game, each with when it came, the earliest first.
    pub fn waiting(&self) -> Vec<(Instant, TeamKey)> {
        let free = self.keys().filter(|&team| !self.is_playing(team) && !self.is_away(team));
        let mut waiting: Vec<_> = free.filter_map(|it| Some((self.teams[it].since?, it))).collect();
        waiting.sort_unstable();
        waiting
    }

    pub fn is_playing(&self, team: TeamKey) -> bool {
        self.teams[team].games > 0
    }

    pub fn is_away(&self, team: TeamKey) -> bool {
        !self.is_playing(team) && self.teams[team].connections == 0
    }

    /// Whether it left so lately that it is probably reconnecting.
    pub fn is_returning(&self, team: TeamKey, now: Instant) -> bool {
        self.is_away(team) && self.teams[team].since.is_some_and(|left| now - left < RETURN_TIME)
    }

    /// Whether the two share an id and an address.
    pub fn are_twins(&self, [one, other]: [TeamKey; 2]) -> bool {
        !self.has_roster
            && self.host(one) == self.host(other)
            && self.name(one).get(..2) == self.name(other).get(..2)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::net::{Ipv4Addr, Ipv6Addr};

    use super::*;

    const HOST: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

    pub fn arrive(lobby: &mut Lobby, id: &str, now: Instant) -> TeamKey {
        let team = lobby.identify(id, HOST).unwrap();
        lobby.connect(team, HOST, now);
        team
    }

    #[test]
    fn teams_that_share_an_id_get_names_of_their_own() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let twins = [(); 2].map(|()| arrive(&mut lobby, "KD", now));
        lobby.disconnect(twins[1], now);
        let elsewhere = lobby.identify("KD", Ipv6Addr::LOCALHOST.into()).unwrap();
        let back = arrive(&mut lobby, "KD", now);
        assert_eq!([twins[0], back, elsewhere].map(|it| lobby.name(it)), ["KD", "KD #2", "KD #3"]);
    }

    #[test]
    fn a_team_does_not_drift_to_the_name_of_a_twin_that_has_gone() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let [gone, staying] = [(); 2].map(|()| arrive(&mut lobby, "KD", now));
        lobby.disconnect(gone, now);
        lobby.disconnect(staying, now + RETURN_TIME);
        assert_eq!(arrive(&mut lobby, "KD", now + RETURN_TIME), staying);
    }

    #[test]
    fn a_listed_team_may_reconnect_from_anywhere_even_before_its_game_is_over() {
        let (mut lobby, now) = (Lobby::with_roster([("AA", "Ada")]), Instant::now());
        let team = arrive(&mut lobby, "AA", now);
        lobby.seat(team);
        assert_eq!(lobby.identify("AA", Ipv6Addr::LOCALHOST.into()), Some(team));
        assert_eq!(lobby.identify("BB", HOST), None);
        arrive(&mut lobby, "AA", now);
        assert_eq!(lobby.waiting(), []);
        lobby.release(team, now);
        assert_eq!(lobby.waiting(), [(now, team)]);
    }
}
