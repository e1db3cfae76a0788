//! The `POSITION` argument.
