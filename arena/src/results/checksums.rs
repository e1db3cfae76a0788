//! The migration of checksums. Kado 0.1 stored [`RESIDUE`] for every book and network, which says
//! nothing about them.

use super::Manifest;
use crate::entrant::RESIDUE;

impl Manifest {
    /// Replaces each blank checksum with the one that `other` has in its place.
    pub(super) fn learn_checksums(&mut self, other: &Self) {
        for (name, stored) in &mut self.settings {
            learn(stored, other.settings.get(name).map_or("", String::as_str));
        }
        for entrant in &mut self.entrants {
            if let Some(namesake) = other.entrants.iter().find(|it| it.name == entrant.name) {
                for build in entrant.former_builds.iter_mut().chain([&mut entrant.build]) {
                    learn(build, &namesake.build);
                }
            }
        }
    }
}

fn learn(stored: &mut String, known: &str) {
    let blank = format!("{RESIDUE:08x}");
    for (start, _) in stored.clone().match_indices(&blank) {
        let place = start..start + blank.len();
        if let Some(checksum) = known.get(place.clone()) {
            stored.replace_range(place, checksum);
        }
    }
}
