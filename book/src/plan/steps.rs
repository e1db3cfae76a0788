//! The moves that may be played in a position of the book, with their values and probabilities.

use kado_rules::{Placement, Rules};

use super::cost::Step;
use crate::graph::Node;
use crate::mirror;
use crate::searcher::Searcher;

/// How many of the policy's favourites an opponent is expected to consider.
const PLAUSIBLE: usize = 24;
/// The probability that an opponent mirrors where it can. The search does not foresee that, so the
/// book has to explore it.
const MIRRORING: f32 = 0.5;

/// The filed moves of `node` that the book values, that the policy favours, or that mirror.
/// There is none where the mirror draw is best, since it needs no book.
pub(super) fn steps(
    node: &Node,
    rules: Rules,
    searcher: &mut impl Searcher,
) -> Vec<(Placement, Step)> {
    let Node { entry, record } = node;
    let position = entry.line.position(rules);
    if mirror::settles_for_draw(&position, record.margin().squares()) {
        return Vec::new();
    }
    let valued = record.edges.iter().enumerate().map(|(rank, edge)| {
        let standing = Some((edge.margin.loss(record.margin()), rank));
        (edge.placement, Step { standing, probability: None })
    });
    let mut steps: Vec<_> = valued.collect();

    let favourites = searcher.policy(&position).into_iter().take(PLAUSIBLE);
    let copy = mirror::copying_move(&position).map(|copy| (copy, MIRRORING));
    for (placement, probability) in favourites.chain(copy) {
        let placement = entry.line.signature().file(placement);
        match steps.iter_mut().find(|(known, _)| *known == placement) {
            Some((_, step)) => *step.probability.get_or_insert(0.0) += probability,
            None => {
                steps.push((placement, Step { standing: None, probability: Some(probability) }));
            }
        }
    }
    steps
}
