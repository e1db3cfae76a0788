//! A report's places and ratings, and how sure its first place is.

use super::Report;
use crate::tally::{Place, Ranking};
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
        self.ratings = self.tally.ratings(&self.named);
        self.places = self.tally.places(&self.named, self.ranking());
    }

    pub(crate) fn ranking(&self) -> Ranking {
        let is_gauntlet = self.runs.iter().all(|run| run.has_setting("gauntlet"));
        Ranking::of(is_gauntlet, self.players())
    }

    pub(super) fn lead(&self) -> Option<Lead> {
        let has_leader = |(first, _): &(&Place, _)| !first.is_shared && !self.has_fixed_sides();
        let (first, others) = self.places.split_first().filter(has_leader)?;
        let leader = first.player;
        let against = |rival: usize| {
            let pairs = self.is_duel().then(|| self.tally.between(leader, rival).distinct_pairs);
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
