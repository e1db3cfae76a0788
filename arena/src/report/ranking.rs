//! A report's places and ratings, and how sure its first place is.

use super::Report;
use crate::stats::{Encounter, joint_ratings};
use crate::tally::{HeadToHead, RANKING_RULE};
use crate::text::{listed, printable};

/// The likelihood from which first place is called clear.
const CLEAR: f64 = 0.95;

/// How the sole leader stands against the player that it is least sure to be stronger than.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lead {
    pub leader: usize,
    pub rival: usize,
    /// That the leader is the stronger.
    pub likelihood: f64,
}

impl Report {
    /// Fills in the players, their ratings and their places from the tally.
    pub(super) fn rank(&mut self) {
        let players = &self.tally.players;
        let takes_part = |&player: &usize| {
            let name = &players[player].name;
            self.tally.has_played(name) || !self.left_out.contains_key(name)
        };
        self.named = (0..players.len()).filter(takes_part).collect();
        self.named.sort_by_key(|&player| (players[player].named, &players[player].name));
        self.rate();
        // Rounded, so that players with equal results are equal.
        let height = |player: usize| self.ratings[player].map(|it| (it.elo * 1e3).round() as i64);
        self.places = if self.ranks_by_rating() {
            self.tally.ranking_by(&self.named, |one, other| height(one).cmp(&height(other)))
        } else {
            self.tally.ranking(&self.named)
        };
    }

    /// The fit takes the players as they were named, so its rounding does not depend on the order
    /// of the games.
    fn rate(&mut self) {
        let mut numbers = vec![None; self.tally.players.len()];
        for (number, &player) in self.named.iter().enumerate() {
            numbers[player] = Some(number);
        }
        let encounter = |(&(one, other), meeting): (&(usize, usize), &HeadToHead)| {
            let points =
                [meeting.results.points(), self.tally.between(other, one).results.points()];
            Some(Encounter { players: [numbers[one]?, numbers[other]?], points })
        };
        let mut encounters: Vec<_> = self.tally.meetings.iter().filter_map(encounter).collect();
        encounters.retain(|it| it.players[0] < it.players[1]);
        encounters.sort_by_key(|it| it.players);
        let ratings = joint_ratings(self.named.len(), &encounters);
        self.ratings = numbers.iter().map(|&number| ratings[number?]).collect();
    }

    fn ranks_by_rating(&self) -> bool {
        self.is_gauntlet && self.players() > 2
    }

    pub(super) fn ranking_rule(&self) -> &'static str {
        if self.ranks_by_rating() {
            "Ranked by Elo, as a gauntlet's engines meet different opponents."
        } else {
            RANKING_RULE
        }
    }

    pub(super) fn lead(&self) -> Option<Lead> {
        let (first, others) = self.places.split_first().filter(|(first, _)| !first.is_shared)?;
        let leader = first.player;
        let against = |rival: usize| {
            let pairs = self.is_duel().then(|| self.tally.between(leader, rival).pairs);
            let by_ratings = self.ratings[leader]?.superiority_over(self.ratings[rival]?);
            let likelihood = pairs.and_then(|pairs| pairs.superiority()).unwrap_or(by_ratings);
            Some(Lead { leader, rival, likelihood })
        };
        let leads = others.iter().filter_map(|place| against(place.player));
        leads.min_by(|one, other| one.likelihood.total_cmp(&other.likelihood))
    }

    /// A sentence on who is first, and how surely.
    pub(super) fn first_place(&self) -> Option<String> {
        let name = |player| printable(self.name(player));
        let Some(Lead { leader, rival, likelihood }) = self.lead() else {
            let firsts = self.places.iter().filter(|place| place.rank == Some(1));
            let names: Vec<String> = firsts.map(|place| name(place.player)).collect();
            return (names.len() > 1).then(|| format!("First place is a tie: {}.", listed(&names)));
        };
        let verdict = if likelihood >= CLEAR { "clear" } else { "not certain" };
        // Rounded down, so that it never claims 100%.
        let percent = (likelihood * 100.0).floor().min(99.0);
        let (leader, rival) = (name(leader), name(rival));
        Some(format!(
            "First place is {verdict}: {leader} is {percent}% likely to be stronger than {rival}."
        ))
    }
}
