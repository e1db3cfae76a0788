//! Who the clients are, and which of them meet next.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use kado_rules::Start;

use crate::entrant::free_name;
use crate::results::GameRecord;

/// How long two teams wait for a newcomer before their first rematch. Later ones wait less.
const GATHERING: Duration = Duration::from_millis(200);
/// How long two teams wait for one that they have met less often, and that is still in a game.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long after its game a team is expected back.
const RETURN_TIME: Duration = Duration::from_secs(1);

/// A team's place in the lobby.
pub(super) type TeamKey = usize;

#[derive(Debug)]
struct Team {
    /// Begins with the team id.
    name: String,
    /// The sparring partner has none.
    host: Option<IpAddr>,
    presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    /// With the end of its last game, if that was in this run.
    Away(Option<Instant>),
    Waiting(Instant),
    Playing,
}

/// A game that is to begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Meeting {
    /// With the first mover first.
    pub teams: [TeamKey; 2],
    pub start: Start,
    /// Which pair of games between the two this belongs to, from 1.
    pub pair: u64,
}

#[derive(Debug, Default)]
pub(super) struct Lobby {
    teams: Vec<Team>,
    by_name: HashMap<String, TeamKey>,
    /// Finished games, by the lower key and the higher.
    met: HashMap<[TeamKey; 2], u64>,
    partner: Option<TeamKey>,
}

impl Lobby {
    /// A lobby in which every client meets `partner`, if there is one, and otherwise each other.
    pub fn new(partner: Option<&str>) -> Self {
        let mut lobby = Self::default();
        lobby.partner = partner.map(|name| lobby.register(name, None));
        lobby
    }

    pub fn name(&self, team: TeamKey) -> &str {
        &self.teams[team].name
    }

    pub fn host(&self, team: TeamKey) -> Option<IpAddr> {
        self.teams[team].host
    }

    /// Counts a finished game, of this run or an earlier one.
    pub fn record(&mut self, game: &GameRecord) {
        let hosts = game.hosts.unwrap_or_default();
        let [one, other] = [0, 1].map(|side| self.register(&game.players[side], hosts[side]));
        *self.met.entry([one.min(other), one.max(other)]).or_default() += 1;
    }

    /// Names a client that has said hello. It is a team that is away, if one has its id and host:
    /// of several, the last to have left. Otherwise it is a new team.
    pub fn arrive(&mut self, id: &str, host: IpAddr, now: Instant) -> TeamKey {
        let returning = self.teams.iter().enumerate().filter_map(|(key, team)| {
            let Presence::Away(left) = team.presence else { return None };
            (team.host == Some(host) && team.name.starts_with(id)).then_some((Reverse(left), key))
        });
        let key = if let Some((_, key)) = returning.min() {
            key
        } else {
            self.register(&free_name(id, |name| self.by_name.contains_key(name)), Some(host))
        };
        self.teams[key].presence = Presence::Waiting(now);
        key
    }

    pub fn leave(&mut self, team: TeamKey, now: Instant) {
        self.teams[team].presence = Presence::Away(Some(now));
    }

    pub fn is_away(&self, team: TeamKey) -> bool {
        matches!(self.teams[team].presence, Presence::Away(_))
    }

    /// Whether the two share an id and an address.
    pub fn are_twins(&self, [one, other]: [TeamKey; 2]) -> bool {
        self.host(one) == self.host(other) && self.name(one).get(..2) == self.name(other).get(..2)
    }

    /// Seats the two waiting teams that have met least, unless a rematch should wait.
    pub fn next_meeting(&mut self, now: Instant) -> Option<Meeting> {
        let waiting = self.teams.iter().enumerate().filter_map(|(key, team)| match team.presence {
            Presence::Waiting(since) => Some((since, key)),
            _ => None,
        });
        let mut waiting: Vec<(Instant, TeamKey)> = waiting.collect();
        waiting.sort_unstable();
        let mut teams = match self.partner {
            Some(partner) => [waiting.first()?.1, partner],
            None => self.least_met(&waiting, now)?,
        };
        for team in teams {
            self.teams[team].presence = Presence::Playing;
        }
        // By name, which unlike the key is the same after a restart.
        teams.sort_by_key(|&team| self.name(team));
        let met = self.met(teams);
        teams.rotate_left((met % 2) as usize);
        Some(Meeting { teams, start: Start::BOTH[(met / 2 % 2) as usize], pair: met / 2 + 1 })
    }

    /// A rematch is held back for a moment: two teams reconnect together after their game, and would
    /// otherwise only ever meet each other.
    fn least_met(&self, waiting: &[(Instant, TeamKey)], now: Instant) -> Option<[TeamKey; 2]> {
        let mut rematches = Vec::new();
        for (at, &(_, one)) in waiting.iter().enumerate() {
            for &(since, other) in &waiting[at + 1..] {
                match self.met([one, other]) {
                    0 => return Some([one, other]),
                    met => rematches.push((met, now - since, [one, other])),
                }
            }
        }
        let least = rematches.iter().map(|&(met, ..)| met).min()?;
        let is_due = |&(met, waited, teams): &(u64, Duration, [TeamKey; 2])| {
            let has_gathered = waited >= GATHERING.div_f64(met as f64);
            waited >= PATIENCE
                || met == least && has_gathered && !self.expects_better(teams, met, now)
        };
        let due = rematches.into_iter().filter(is_due).min_by_key(|&(met, ..)| met);
        due.map(|(.., teams)| teams)
    }

    /// Whether a team that one of `teams` has met less than `met` times should soon be waiting.
    fn expects_better(&self, teams: [TeamKey; 2], met: u64, now: Instant) -> bool {
        self.teams.iter().enumerate().any(|(key, team)| {
            let is_expected = match team.presence {
                Presence::Playing => true,
                Presence::Away(left) => left.is_some_and(|left| now - left < RETURN_TIME),
                Presence::Waiting(_) => false,
            };
            is_expected && teams.iter().any(|&waiting| self.met([waiting, key]) < met)
        })
    }

    fn met(&self, [one, other]: [TeamKey; 2]) -> u64 {
        self.met.get(&[one.min(other), one.max(other)]).copied().unwrap_or_default()
    }

    fn register(&mut self, name: &str, host: Option<IpAddr>) -> TeamKey {
        *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.teams.push(Team { name: name.to_owned(), host, presence: Presence::Away(None) });
            self.teams.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

    fn finish(lobby: &mut Lobby, Meeting { teams: [one, other], .. }: Meeting, now: Instant) {
        *lobby.met.entry([one.min(other), one.max(other)]).or_default() += 1;
        lobby.leave(one, now);
        lobby.leave(other, now);
    }

    #[test]
    fn teams_that_share_an_id_get_names_of_their_own() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let twins = [(); 2].map(|()| lobby.arrive("KD", HOST, now));
        lobby.leave(twins[1], now);
        let elsewhere = lobby.arrive("KD", std::net::Ipv6Addr::LOCALHOST.into(), now);
        let back = lobby.arrive("KD", HOST, now);
        assert_eq!([twins[0], back, elsewhere].map(|it| lobby.name(it)), ["KD", "KD #2", "KD #3"]);
    }

    #[test]
    fn a_team_does_not_drift_to_the_name_of_a_twin_that_has_gone() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let [gone, staying] = [(); 2].map(|()| lobby.arrive("KD", HOST, now));
        lobby.leave(gone, now);
        lobby.leave(staying, now + GATHERING);
        assert_eq!(lobby.arrive("KD", HOST, now + GATHERING), staying);
    }

    #[test]
    fn a_rematch_waits_for_the_teams_still_playing_but_not_for_ever() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let [a, b, ..] = ["AA", "BB", "CC", "DD"].map(|id| lobby.arrive(id, HOST, now));
        let [early, _still_playing] = [(); 2].map(|()| lobby.next_meeting(now).unwrap());
        finish(&mut lobby, early, now);
        assert_eq!(["AA", "BB"].map(|id| lobby.arrive(id, HOST, now)), [a, b]);
        assert_eq!(lobby.next_meeting(now + PATIENCE / 2), None);
        assert_eq!(lobby.next_meeting(now + PATIENCE).unwrap().teams, [b, a]);
    }

    #[test]
    fn a_newcomer_goes_before_a_rematch() {
        let (mut lobby, now) = (Lobby::default(), Instant::now());
        let [a, _] = ["AA", "BB"].map(|id| lobby.arrive(id, HOST, now));
        let first = lobby.next_meeting(now).unwrap();
        finish(&mut lobby, first, now);
        for id in ["AA", "BB"] {
            lobby.arrive(id, HOST, now);
        }
        assert_eq!(lobby.next_meeting(now), None);
        let newcomer = lobby.arrive("CC", HOST, now);
        assert_eq!(lobby.next_meeting(now).unwrap().teams, [a, newcomer]);
    }
}
