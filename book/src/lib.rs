//! The opening book of Kado, a Blokus Duo engine.
