//! The options of every command in which Kado thinks.
