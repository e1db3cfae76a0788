//! The exact endgame solver.
