//! The two versions of the match protocol.

use std::fmt;
use std::str::FromStr;

use crate::excerpt;

/// A version of the match protocol. They give the messages `3` and `4` different lengths, so a
/// reader must be told which it is reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// ICFPT 2014, HEART 2014 and REC.
    #[default]
    Y2014,
    /// ICFPT 2013, in which the second mover opens without seeing the first move.
    Y2013,
}

impl Dialect {
    /// Both dialects.
    pub const BOTH: [Self; 2] = [Self::Y2014, Self::Y2013];

    /// The name that [`str::parse`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Y2014 => "2014",
            Self::Y2013 => "2013",
        }
    }

    /// The dialect that this is not.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::Y2014 => Self::Y2013,
            Self::Y2013 => Self::Y2014,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not that of a dialect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a dialect: use 2014 or 2013")]
pub struct UnknownDialect(String);

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Self, UnknownDialect> {
        let known = Self::BOTH.into_iter().find(|dialect| dialect.name() == name);
        known.ok_or_else(|| UnknownDialect(excerpt(name.as_bytes())))
    }
}
