//! Diagnostics on standard error.
