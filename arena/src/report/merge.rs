//! Reading several result folders as one, and saying what they lack.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use kado_rules::Shard;

use crate::Error;
use crate::results::{
    GAMES_FILE, GameRecord, GameSet, Identity, Manifest, Tail, difference, read_games,
};
use crate::schedule::{self, Schedule};
use crate::text::counted;

/// How many missing games are listed by number.
const LISTED: usize = 10;
/// How many missing games are looked at to name their shards.
const EXAMINED: usize = 10_000;

/// The folders that hold the games of one tournament.
#[derive(Debug)]
pub(super) struct RunFolders {
    pub folders: Vec<PathBuf>,
    /// With the longest schedule of any of them.
    pub manifest: Option<Manifest>,
    played: GameSet,
}

/// Sorts folders into runs. A folder with no games of its own stands for the folders in it.
pub(super) fn gather(paths: &[PathBuf]) -> Result<Vec<RunFolders>, Error> {
    let (mut runs, mut seen) = (Vec::<RunFolders>::new(), HashSet::new());
    for path in paths {
        for folder in result_folders(path)? {
            if !seen.insert(fs::canonicalize(&folder).map_err(Error::file("read", &folder))?) {
                continue;
            }
            let manifest = Manifest::read(&folder)?;
            let new = RunFolders { folders: vec![folder], manifest, played: GameSet::default() };
            match runs.iter_mut().find(|run| run.mismatch(&new).is_none()) {
                Some(run) => run.absorb(new),
                None => runs.push(new),
            }
        }
    }
    let mut sharded = runs.iter().filter(|run| run.shard().is_some());
    if let (Some(run), Some(other)) = (sharded.next(), sharded.next()) {
        let reason = run.mismatch(other).unwrap_or_default();
        let [one, other] = [run, other].map(|run| run.folders[0].clone());
        return Err(Error::CannotMerge { one, other, reason });
    }
    Ok(runs)
}

fn result_folders(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let has_games = |folder: &PathBuf| folder.join(GAMES_FILE).is_file();
    if path.is_file() && path.ends_with(GAMES_FILE) {
        return Ok(vec![Path::new(".").join(path).with_file_name("")]);
    } else if has_games(&path.to_owned()) {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).map_err(Error::file("read", path))?;
    let mut folders: Vec<_> = entries.flatten().map(|it| it.path()).filter(has_games).collect();
    folders.sort();
    if folders.is_empty() {
        return Err(Error::bad_file(
            path,
            format!("it is not a result folder: it has no {GAMES_FILE}"),
        ));
    }
    Ok(folders)
}

impl RunFolders {
    /// Hands each game to `take` once, and gives warnings about the files.
    pub fn read(&mut self, mut take: impl FnMut(GameRecord)) -> Result<Vec<String>, Error> {
        let (mut warnings, mut doubled) = (Vec::new(), 0);
        for path in self.folders.iter().map(|folder| folder.join(GAMES_FILE)) {
            let tail = read_games(&path, |game| {
                if self.played.insert(game.game) { take(game) } else { doubled += 1 }
            })?;
            if let Tail::Torn(_) = tail {
                warnings
                    .push(format!("the last line of {} is torn, and is ignored", path.display()));
            }
        }
        if doubled > 0 {
            warnings.push(format!("{} appeared twice, and counted once", counted(doubled, "game")));
        }
        Ok(warnings)
    }

    /// Which games of the schedule are not there, in words.
    pub fn missing(&self) -> Option<String> {
        let schedule = self.manifest.as_ref()?.schedule.as_ref()?;
        let total = schedule.games(Shard::WHOLE);
        let count = total.checked_sub(self.played.count()).filter(|&count| count > 0)?;
        let games = schedule.fixtures(Shard::WHOLE).map(|fixture| fixture.game);
        let games: Vec<u64> =
            games.filter(|&it| !self.played.contains(it)).take(EXAMINED).collect();
        let mut words = format!("{count} of {total} games are missing: {}", listed(&games));
        if let Some(shard) = self.shard() {
            let mut shards: Vec<Shard> =
                games.iter().map(|&it| schedule::shard_of(it, shard)).collect();
            shards.sort_unstable();
            shards.dedup();
            let noun = if shards.len() == 1 { "shard" } else { "shards" };
            words = format!("{words}, of {noun} {}", listed(&shards));
        }
        Some(words)
    }

    /// How the conditions of `other` differ from these, beyond the seed.
    pub fn other_conditions(&self, other: &Self) -> Option<String> {
        let [mut ours, mut theirs] = [self.manifest.clone()?, other.manifest.clone()?];
        ours.settings.remove("seed");
        theirs.settings.remove("seed");
        let namesake = |it: &Identity| {
            it.change_to(theirs.entrants.iter().find(|other| other.name == it.name)?)
        };
        let option = difference(&ours.settings, &theirs.settings).map(|it| format!("--{it}"));
        option.or_else(|| ours.entrants.iter().find_map(namesake))
    }

    fn shard(&self) -> Option<Shard> {
        self.manifest.as_ref()?.shard
    }

    /// Why `other` is not part of this tournament.
    fn mismatch(&self, other: &Self) -> Option<String> {
        let scheduled = |run: &Self| {
            let manifest = run.manifest.clone()?;
            Some((manifest.schedule.clone()?, manifest))
        };
        let Some(((schedule, ours), (other_schedule, theirs))) =
            scheduled(self).zip(scheduled(other))
        else {
            return Some("one has no schedule".into());
        };
        let option = difference(&ours.settings, &theirs.settings).map(|it| format!("--{it}"));
        option.or_else(|| self.other_conditions(other)).or_else(|| {
            if ours.entrants != theirs.entrants {
                return Some("their engines differ".into());
            }
            let agree = schedule.agrees_with(&other_schedule);
            (!agree).then(|| "a late entrant joined them at different points".into())
        })
    }

    fn absorb(&mut self, other: Self) {
        self.folders.extend(other.folders);
        if let (Some(ours), Some(theirs)) = (&mut self.manifest, other.manifest) {
            let rounds = |it: &Manifest| it.schedule.as_ref().map(Schedule::rounds);
            if rounds(&theirs) > rounds(ours) {
                ours.schedule = theirs.schedule;
            }
            ours.shard = ours.shard.or(theirs.shard);
            ours.left_out.extend(theirs.left_out);
        }
    }
}

fn listed(items: &[impl ToString]) -> String {
    let words: Vec<String> = items.iter().take(LISTED).map(ToString::to_string).collect();
    words.join(", ") + if items.len() > LISTED { " and more" } else { "" }
}
