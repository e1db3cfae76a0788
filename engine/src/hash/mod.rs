//! Hash keys, and the memory of the tables that they index.

pub mod cache_lines;
pub mod key;
