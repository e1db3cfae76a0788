//! How much a run does at once, and whether the system allows that many open files.

use std::io;

use crate::sys::allow_open_files;
use crate::text::counted;
use crate::{Entrant, Error};

/// Standard I/O, the result folder, signals and listeners.
const OWN_FILES: usize = 16;
/// A child holds three, and more while it is being started.
const FILES_A_CHILD: usize = 8;
/// Asked for beyond the need, for the viewers of a live page.
const SPARE_FILES: usize = 512;

/// The most that a run has under way at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    /// Games.
    pub games: usize,
    /// Child processes in each game.
    pub children_a_game: usize,
    /// Connections, waiting or playing.
    pub connections: usize,
}

impl Load {
    /// The load of `games` games, in each of which `entrants` take up to `seats` seats.
    pub fn new(games: usize, entrants: &[Entrant], seats: usize) -> Self {
        let remote = entrants.iter().filter(|entrant| entrant.is_remote()).count();
        // A remote entrant has one connection, and perhaps a listener.
        Self { games, children_a_game: seats.min(entrants.len() - remote), connections: 2 * remote }
    }

    /// Child processes in all.
    pub fn children(self) -> usize {
        self.games.saturating_mul(self.children_a_game)
    }

    /// Raises the limit on open files to what this load needs. Where the system refuses, gives the
    /// smaller load that fits, with a warning.
    pub fn within_open_files(self) -> Result<Self, Error> {
        let needed = self.children() * FILES_A_CHILD + self.connections + OWN_FILES;
        let Some(limit) = allow_open_files((needed + SPARE_FILES) as u64) else { return Ok(self) };
        let fitted = self.within(usize::try_from(limit).unwrap_or(usize::MAX));
        let reason = format!("the limit on open files is {limit} (ulimit -n)");
        let Some(fitted) = fitted else {
            return Err(Error::system("play even one game")(io::Error::other(reason)));
        };
        for (noun, wanted, allowed) in
            [("game", self.games, fitted.games), ("client", self.connections, fitted.connections)]
        {
            if allowed < wanted {
                let allowed = counted(allowed as u64, noun);
                tracing::warn!("at most {allowed} at once, not {wanted}: {reason}");
            }
        }
        Ok(fitted)
    }

    /// Where both want more than there is, children and connections get half each.
    fn within(self, limit: usize) -> Option<Self> {
        let (free, a_game) = (limit.checked_sub(OWN_FILES)?, self.children_a_game * FILES_A_CHILD);
        let for_children = free - self.connections.min(free / 2);
        let games = for_children.checked_div(a_game).map_or(self.games, |it| it.min(self.games));
        let connections = self.connections.min(free - games * a_game);
        let fits = games > 0 && connections >= self.connections.min(2);
        fits.then_some(Self { games, connections, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(
        games: usize,
        children: usize,
        connections: usize,
        limit: usize,
    ) -> Option<[usize; 2]> {
        let load = Load { games, children_a_game: children, connections }.within(limit)?;
        Some([load.games, load.connections])
    }

    #[test]
    fn a_load_shrinks_to_the_limit() {
        assert_eq!(fitted(16, 2, 0, 1024), Some([16, 0]));
        assert_eq!(fitted(16, 2, 0, 64), Some([3, 0]));
        assert_eq!(fitted(16, 1, 512, 64), Some([3, 24]));
        assert_eq!(fitted(usize::MAX, 0, 512, 64), Some([usize::MAX, 48]));
        assert_eq!(fitted(1, 2, 0, 31), None);
        assert_eq!(fitted(1, 0, 512, 17), None);
    }
}
