//! Whether a run may go on in a folder that already has games.

use super::{Manifest, difference};
use crate::text;

impl Manifest {
    /// This manifest, grown to what `wanted` asks for, or why that cannot be.
    ///
    /// An entrant must be unchanged only if it `has_played`, so one that could not start may be
    /// repaired and join in.
    pub fn grown_to(
        mut self,
        wanted: &Self,
        has_played: impl Fn(&str) -> bool,
    ) -> Result<Self, String> {
        match (&self.schedule, &wanted.schedule) {
            (Some(_), None) => return Err("its games are those of a match".into()),
            (None, Some(_)) => return Err("its games are those of a server".into()),
            _ => {}
        }
        // The openings are recorded only once two GTP engines take part.
        if let Some(openings) = wanted.settings.get("openings") {
            self.settings.entry("openings".into()).or_insert_with(|| openings.clone());
        }
        if let Some(change) = difference(&self.settings, &wanted.settings) {
            return Err(format!("--{change}"));
        }
        if self.shard != wanted.shard {
            let [was, is] =
                [self.shard, wanted.shard].map(|it| it.map_or("not given".into(), String::from));
            return Err(format!("--shard was {was}, and is now {is}"));
        }

        let mut grown = self;
        grown.left_out.clear();
        for old in &mut grown.entrants {
            let Some(new) = wanted.entrants.iter().find(|new| new.name == old.name) else {
                return Err(format!(
                    "{} is no longer among the engines",
                    text::printable(&old.name)
                ));
            };
            if let Some(change) = old.change_to(new).filter(|_| has_played(&old.name)) {
                return Err(change);
            }
            *old = new.clone();
        }
        let late: Vec<_> =
            wanted.entrants.iter().filter(|it| !grown.entrants.contains(it)).collect();
        let seen_from_first =
            wanted.entrants.len() == 2 || wanted.settings.contains_key("gauntlet");
        if seen_from_first && grown.entrants.first() != wanted.entrants.first() {
            return Err("another engine was named first".into());
        }
        grown.entrants.extend(late.into_iter().cloned());

        if let (Some(schedule), Some(asked)) = (&mut grown.schedule, &wanted.schedule) {
            if asked.rounds() < schedule.rounds() {
                let [was, is] = [schedule.rounds(), asked.rounds()].map(|it| it.saturating_mul(2));
                return Err(format!("--games was {was}, and may grow but not shrink to {is}"));
            }
            schedule.extend(grown.entrants.len(), asked.rounds());
        }
        Ok(grown)
    }
}
