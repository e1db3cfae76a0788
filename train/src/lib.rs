//! Self-play and fitting for the network of Kado, a Blokus Duo engine.
