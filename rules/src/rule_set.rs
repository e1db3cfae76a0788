//! The three ways of scoring and ending a game.

use std::fmt;
use std::str::FromStr;

/// A rule set. All three agree on which placements are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// The score is the squares placed.
    Gpcc,
    /// Placing all 21 pieces earns 15 more, or 20 if the monomino was last.
    Official,
    /// Scored as [`Rules::Official`], and the game ends when a side places its 21st piece.
    Icfpt,
}

impl Rules {
    /// Every rule set.
    pub const ALL: [Self; 3] = [Self::Gpcc, Self::Official, Self::Icfpt];

    /// The name that [`str::parse`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gpcc => "gpcc",
            Self::Official => "official",
            Self::Icfpt => "icfpt",
        }
    }

    /// The extra points for placing all 21 pieces.
    #[inline]
    pub const fn bonus(self, monomino_last: bool) -> i32 {
        match (self, monomino_last) {
            (Self::Gpcc, _) => 0,
            (_, false) => 15,
            (_, true) => 20,
        }
    }

    /// Whether a side may pass although it could place, once it has placed a piece.
    pub const fn allows_pass_by_choice(self) -> bool {
        !matches!(self, Self::Official)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not that of a rule set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rule set: use gpcc, official or icfpt")]
pub struct UnknownRules(String);

impl FromStr for Rules {
    type Err = UnknownRules;

    fn from_str(name: &str) -> Result<Self, UnknownRules> {
        Self::ALL
            .into_iter()
            .find(|rules| rules.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownRules(crate::notation::excerpt(name)))
    }
}
