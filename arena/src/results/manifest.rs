//! `run.json`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use kado_rules::Shard;
use serde::{Deserialize, Serialize};

use super::MANIFEST_FILE;
use crate::schedule::Schedule;
use crate::{Error, text};

const FORMAT: u32 = 1;

/// Options by name, as text, so that any version of Kado can compare those of another.
pub type Settings = BTreeMap<String, String>;

/// The options, entrants and schedule that the games of a folder were played under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// The options that can change a result, without their dashes.
    pub settings: Settings,
    /// In the order that the schedule numbers them.
    pub entrants: Vec<Identity>,
    /// A server has none.
    pub schedule: Option<Schedule>,
    pub shard: Option<Shard>,
    /// Why each entrant that could not start was left out.
    #[serde(default)]
    pub left_out: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub name: String,
    pub settings: Settings,
    /// The checksums of its files.
    pub build: String,
}

impl Manifest {
    pub fn new(settings: Settings, entrants: Vec<Identity>) -> Self {
        let left_out = BTreeMap::new();
        Self { format: FORMAT, settings, entrants, schedule: None, shard: None, left_out }
    }

    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let path = folder.join(MANIFEST_FILE);
        if !path.exists() {
            return Ok(None);
        }
        let json = text::read_file(&path)?;
        let damaged = |why: serde_json::Error| Error::bad_file(&path, why.to_string());
        let Version { format } = serde_json::from_str(&json).map_err(damaged)?;
        if format > FORMAT {
            return Err(Error::bad_file(&path, format!("format {format} needs a later Kado")));
        }
        let manifest: Self = serde_json::from_str(&json).map_err(damaged)?;
        if manifest.schedule.as_ref().is_some_and(|it| !it.suits(manifest.entrants.len())) {
            return Err(Error::bad_file(&path, "its schedule does not fit its entrants"));
        }
        Ok(Some(manifest))
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(MANIFEST_FILE);
        let write = || {
            let mut file = AtomicWriteFile::open(&path)?;
            file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            file.commit()
        };
        write().map_err(Error::file("write", &path))
    }

    pub fn setting<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.settings.get(name)?.parse().ok()
    }
}

impl Identity {
    /// The first way in which `later` differs from this entrant, in words.
    pub fn change_to(&self, later: &Self) -> Option<String> {
        let name = text::printable(&self.name);
        let setting =
            difference(&self.settings, &later.settings).map(|it| format!("{name}'s {it}"));
        setting.or_else(|| {
            (self.build != later.build)
                .then(|| format!("{name} was rebuilt: its files have changed"))
        })
    }
}

/// The first setting that differs, as in "move-time was 1s, and is now 2s".
pub(crate) fn difference(earlier: &Settings, later: &Settings) -> Option<String> {
    let name = earlier.keys().chain(later.keys()).find(|&it| earlier.get(it) != later.get(it))?;
    let [was, is] = [earlier, later].map(|it| it.get(name).map_or("not given", String::as_str));
    Some(text::printable(&format!("{name} was {was}, and is now {is}")))
}
