//! Whether a run may go on in a folder that already has games.

use super::{Identity, Ledger, Manifest, difference};
use crate::text::printable;

impl Manifest {
    /// This manifest, grown to what `wanted` asks for, or why that cannot be.
    ///
    /// An entrant must be unchanged only if it `has_played`, so one that could not start may be
    /// repaired and join in.
    pub fn grown_to(
        mut self,
        wanted: &Self,
        ledger: &Ledger,
        has_played: impl Fn(&str) -> bool,
    ) -> Result<Self, String> {
        if self.kind() != wanted.kind() {
            return Err(format!("its games are those of {}", self.kind()));
        }
        self.learn_checksums(wanted);
        self.check_options(wanted)?;
        self.left_out.clear();
        self.twins.clone_from(&wanted.twins);
        self.hash_mib.extend(&wanted.hash_mib);
        for old in self.entrants.iter_mut().filter(|old| !ledger.is_withdrawn(&old.name)) {
            let name = printable(&old.name);
            let new = wanted.entrants.iter().find(|new| new.name == old.name).ok_or_else(|| {
                format!(
                    "{name} is no longer among the engines, and `kado rule` has not withdrawn it"
                )
            })?;
            if has_played(&old.name) {
                old.go_on_as(new, ledger.accepted_builds(&old.name))?;
            } else {
                (old.settings, old.build) = (new.settings.clone(), new.build.clone());
            }
        }
        let is_late = |new: &&Identity| self.entrants.iter().all(|old| old.name != new.name);
        let late: Vec<Identity> = wanted.entrants.iter().filter(is_late).cloned().collect();
        self.entrants.extend(late);

        let is_seen_from_first = self.entrants.len() == 2 || self.settings.contains_key("gauntlet");
        let [was_first, is_first] =
            [&self, wanted].map(|it| it.entrants.first().map(|it| &it.name));
        if self.schedule.is_some() && is_seen_from_first && was_first != is_first {
            return Err("another engine was named first".into());
        }
        self.grow_schedule(wanted).map(|()| self)
    }

    /// What wrote the folder.
    fn kind(&self) -> &'static str {
        match self {
            Self { schedule: Some(_), .. } => "a match",
            Self { roster: Some(_), .. } => "a server with --teams",
            Self { kept_by_player: true, .. } => "`kado gpcc`",
            Self { .. } => "a server without --teams",
        }
    }

    fn check_options(&mut self, wanted: &Self) -> Result<(), String> {
        // The openings are recorded only while two GTP engines take part.
        let mut settings = wanted.settings.clone();
        if let Some(openings) = settings.get("openings").or(self.settings.get("openings")).cloned()
        {
            self.settings.entry("openings".into()).or_insert_with(|| openings.clone());
            settings.insert("openings".into(), openings);
        }
        if let Some(change) = difference(&self.settings, &settings) {
            return Err(format!("--{change}"));
        }
        let [was, is] =
            [self.shard, wanted.shard].map(|it| it.map_or("not given".into(), String::from));
        if was == is { Ok(()) } else { Err(format!("--shard was {was}, and is now {is}")) }
    }

    fn grow_schedule(&mut self, wanted: &Self) -> Result<(), String> {
        let (option, per_round) =
            self.schedule.as_ref().map_or(("pairs", 1), |it| ("games", it.games_a_round()));
        let schedule = self.schedule.as_mut().or(self.roster.as_mut());
        let Some((schedule, asked)) = schedule.zip(wanted.any_schedule()) else { return Ok(()) };
        if asked.rounds() < schedule.rounds() {
            let [was, is] =
                [schedule.rounds(), asked.rounds()].map(|it| it.saturating_mul(per_round));
            return Err(format!("--{option} was {was}, and may grow but not shrink to {is}"));
        }
        schedule.extend(self.entrants.len(), asked.rounds());
        Ok(())
    }
}

impl Identity {
    /// Takes the build of `new`, if it is the same or one of the `accepted` changes is left.
    fn go_on_as(&mut self, new: &Self, accepted: usize) -> Result<(), String> {
        if let Some(change) = self.other_settings(new) {
            return Err(change);
        } else if self.build == new.build {
            return Ok(());
        } else if self.former_builds.len() >= accepted {
            return Err(format!("{}, and `kado rule` has not accepted that", self.rebuilt()));
        }
        self.former_builds.push(std::mem::replace(&mut self.build, new.build.clone()));
        Ok(())
    }
}
