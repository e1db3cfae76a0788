//! Why a game stops before its natural end.

use crate::results::End;

/// What a player did that loses it the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub end: End,
    /// A clause in plain words, with the player as "it".
    pub cause: String,
    /// The end of the player's standard error, once its process is gone.
    pub stderr: String,
}

/// Why an exchange with a player gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Fault(Fault),
    /// The run is stopping, and the game is nobody's loss.
    Interrupted,
}

impl Fault {
    pub fn new(end: End, cause: impl Into<String>) -> Self {
        Self { end, cause: cause.into(), stderr: String::new() }
    }

    pub fn illegal(cause: impl Into<String>) -> Self {
        Self::new(End::Illegal, cause)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Halt {
    /// Replaces the cause of a loss on time, and leaves anything else as it is.
    pub fn if_late(self, cause: impl FnOnce() -> String) -> Self {
        match self {
            Self::Fault(Fault { end: End::Time, .. }) => Fault::new(End::Time, cause()).into(),
            other => other,
        }
    }
}
