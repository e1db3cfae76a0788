//! Reading several result folders as one, and saying what they lack.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use kado_base::Shard;

use super::{
    GAMES_FILE, GameRecord, Identity, Ledger, MANIFEST_FILE, Manifest, RULINGS_FILE, Ruling, Stamp,
    Status, Tail, difference, read_games,
};
use crate::Error;
use crate::schedule::{self, Schedule};
use crate::text::{counted, listed};

/// How many missing games are looked at to name their shards.
const EXAMINED: usize = 10_000;

/// The folders that hold the games of one tournament.
#[derive(Clone, Debug)]
pub(crate) struct RunFolders {
    pub folders: Vec<PathBuf>,
    /// With the longest schedule of any of them.
    pub manifest: Option<Manifest>,
    /// With the rulings of all of them.
    pub ledger: Ledger,
    /// What is wrong with their files of rulings.
    pub warnings: Vec<String>,
}

/// Sorts folders into runs. A folder with no games of its own stands for the folders in it.
pub(crate) fn gather(paths: &[PathBuf]) -> Result<Vec<RunFolders>, Error> {
    let (mut runs, mut seen) = (Vec::<RunFolders>::new(), HashSet::new());
    for path in paths {
        for folder in result_folders(path)? {
            if !seen.insert(fs::canonicalize(&folder).map_err(Error::file("read", &folder))?) {
                continue;
            }
            let manifest = Manifest::read(&folder)?;
            let (rulings, warning) = Ruling::read_all(&folder)?;
            let (ledger, warnings) = (Ledger::new(rulings), Vec::from_iter(warning));
            let new = RunFolders { folders: vec![folder], manifest, ledger, warnings };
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

/// Changes whenever what [`gather`] would find at `paths` does.
pub(crate) fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let folders = paths.iter().flat_map(|path| result_folders(path).unwrap_or_default());
    let files =
        |folder: PathBuf| [GAMES_FILE, MANIFEST_FILE, RULINGS_FILE].map(|it| folder.join(it));
    folders.flat_map(files).map(|file| Stamp::of_file(&file)).collect()
}

/// How many lines of games there are at `paths`, found without parsing them.
pub(crate) fn count_lines(paths: &[PathBuf]) -> Result<u64, Error> {
    let mut lines = 0;
    for folder in
        paths.iter().map(|path| result_folders(path)).collect::<Result<Vec<_>, _>>()?.concat()
    {
        let path = folder.join(GAMES_FILE);
        let mut file = BufReader::new(File::open(&path).map_err(Error::file("read", &path))?);
        while file.skip_until(b'\n').map_err(Error::file("read", &path))? > 0 {
            lines += 1;
        }
    }
    Ok(lines)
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
    /// Hands each game to `take` once, with whether it counts, and gives warnings about the files.
    pub fn read(&mut self, mut take: impl FnMut(GameRecord, Status)) -> Result<Vec<String>, Error> {
        let (mut warnings, mut doubled) = (self.warnings.clone(), 0);
        for path in self.folders.iter().map(|folder| folder.join(GAMES_FILE)) {
            let tail = read_games(&path, |game| match self.ledger.enter(&game) {
                Status::Duplicate => doubled += 1,
                status => take(game, status),
            })?;
            let damage = match tail {
                Tail::Torn { line, .. } => format!("line {line} is torn"),
                Tail::Malformed { reason, .. } => reason,
                Tail::Clean | Tail::Open | Tail::Utf16 => continue,
            };
            warnings.push(format!("{}: {damage}; it is ignored", path.display()));
        }
        if doubled > 0 {
            warnings.push(format!("{} appeared twice, and counted once", counted(doubled, "game")));
        }
        Ok(warnings)
    }

    /// Hands the games that [`RunFolders::read`] has had to `take` again, and none that a run in
    /// progress has added since.
    pub fn read_again(&self, mut take: impl FnMut(GameRecord, Status)) -> Result<(), Error> {
        let ledger = Ledger::new(self.ledger.rulings().to_vec());
        let mut again = Self { ledger, ..self.clone() };
        let known = |game: GameRecord, status| {
            if status != Status::Counted || self.ledger.is_played(game.game) {
                take(game, status);
            }
        };
        again.read(known).map(drop)
    }

    /// How many games are still to be played, if a schedule tells. A shard that is read alone
    /// answers for its own share.
    pub fn games_left(&self) -> Option<u64> {
        let manifest = self.manifest.as_ref().filter(|_| !self.has_setting("sprt"))?;
        let shard = self.shard().filter(|_| self.folders.len() == 1).unwrap_or(Shard::WHOLE);
        Some(self.ledger.count_unplayed(manifest.any_schedule()?, &manifest.entrants, shard))
    }

    /// Which games of the schedule are not there, in words.
    pub fn missing(&self) -> Option<String> {
        let manifest = self.manifest.as_ref()?;
        let (schedule, entrants) = (manifest.any_schedule()?, &manifest.entrants);
        let total = schedule.games(Shard::WHOLE);
        let count = self.ledger.count_unplayed(schedule, entrants, Shard::WHOLE);
        let games = self.ledger.unplayed(schedule, entrants, Shard::WHOLE);
        let games: Vec<u64> = games.map(|fixture| fixture.game).take(EXAMINED).collect();
        if count == 0 {
            return None;
        }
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

    /// How the conditions of `other` differ from these, beyond the seed and which side is fixed.
    pub fn other_conditions(&self, other: &Self) -> Option<String> {
        let [mut ours, mut theirs] = self.manifests_to_compare(other)?;
        for manifest in [&mut ours, &mut theirs] {
            manifest.settings.remove("seed");
            manifest.settings.entry("side".into()).and_modify(|side| *side = "given".into());
        }
        let namesake = |it: &Identity| {
            it.change_to(theirs.entrants.iter().find(|other| other.name == it.name)?)
        };
        let option = difference(&ours.settings, &theirs.settings).map(|it| format!("--{it}"));
        option.or_else(|| ours.entrants.iter().find_map(namesake))
    }

    pub fn has_setting(&self, name: &str) -> bool {
        self.manifest.as_ref().is_some_and(|manifest| manifest.settings.contains_key(name))
    }

    fn shard(&self) -> Option<Shard> {
        self.manifest.as_ref()?.shard
    }

    /// Both manifests, each with the checksums that only the other knows.
    fn manifests_to_compare(&self, other: &Self) -> Option<[Manifest; 2]> {
        let [mut ours, mut theirs] = [self.manifest.clone()?, other.manifest.clone()?];
        ours.learn_checksums(&theirs);
        theirs.learn_checksums(&ours);
        Some([ours, theirs])
    }

    /// Why `other` is not part of this tournament.
    fn mismatch(&self, other: &Self) -> Option<String> {
        let scheduled = |[ours, theirs]: [Manifest; 2]| {
            Some((ours.schedule.clone()?, theirs.schedule.clone()?, ours, theirs))
        };
        let Some((schedule, other_schedule, ours, theirs)) =
            self.manifests_to_compare(other).and_then(scheduled)
        else {
            return Some("one has no schedule".into());
        };
        let option = difference(&ours.settings, &theirs.settings).map(|it| format!("--{it}"));
        option.or_else(|| self.other_conditions(other)).or_else(|| {
            let [ours, theirs] = [&ours, &theirs].map(|it| it.entrants.iter().map(|it| &it.name));
            if ours.ne(theirs) {
                return Some("their engines differ".into());
            }
            let agree = schedule.agrees_with(&other_schedule);
            (!agree).then(|| "a late entrant joined them at different points".into())
        })
    }

    fn absorb(&mut self, other: Self) {
        self.folders.extend(other.folders);
        self.warnings.extend(other.warnings);
        let mut rulings = self.ledger.rulings().to_vec();
        let is_new = |ruling: &&Ruling| !self.ledger.rulings().contains(ruling);
        rulings.extend(other.ledger.rulings().iter().filter(is_new).cloned());
        rulings.sort_by_key(|ruling| ruling.at);
        self.ledger = Ledger::new(rulings);
        if let (Some(ours), Some(theirs)) = (&mut self.manifest, other.manifest) {
            ours.learn_checksums(&theirs);
            let rounds = |it: &Manifest| it.schedule.as_ref().map(Schedule::rounds);
            if rounds(&theirs) > rounds(ours) {
                ours.schedule = theirs.schedule;
            }
            ours.shard = ours.shard.or(theirs.shard);
            ours.left_out.extend(theirs.left_out);
        }
    }
}
