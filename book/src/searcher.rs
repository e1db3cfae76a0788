//! What the book needs of an engine.

use kado_rules::{Placement, Position};
use rand::Rng;

/// A player's judgement. It is asked only about positions in which the side to move can place.
pub trait Searcher {
    /// Spends about `nodes` on the best `top` placements that are not `excluded`, of which there
    /// is at least one. Gives `None` if it is interrupted.
    fn search(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        nodes: u64,
    ) -> Option<SearchResult>;

    /// How likely a player is to make each placement at a glance, likeliest first.
    fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)>;
}

/// The other side in sparring games.
pub trait Opponent {
    /// Starts a game, with a strength and a style drawn from `rng`.
    fn new_game(&mut self, rng: &mut impl Rng);

    /// A legal placement, or `None` if it is interrupted. The side to move can place.
    fn reply(&mut self, position: &Position) -> Option<Placement>;
}

/// The result of a search. Margins are final ones, in squares, for the side to move.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchResult {
    /// The best placements among those not excluded, best first.
    Estimated(Vec<(Placement, f32)>),
    /// The best placement of all, excluded or not, with its exact margin.
    Solved(Placement, i32),
}

/// A searcher gave no move, or one that is illegal or was excluded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search found no usable move {}", crate::fault::place(.0))]
pub struct SearcherFault(pub(crate) Vec<Placement>);
