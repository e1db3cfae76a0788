//! The moves that may be played in a position of the book, and what speaks for each.

use std::cmp::Reverse;

use kado_rules::{Placement, Position};

use super::cost::Step;
use crate::book::Book;
use crate::graph::Node;
use crate::record::Margin;
use crate::searcher::Searcher;

/// How many of the policy's favourites an opponent is expected to consider.
const PLAUSIBLE: usize = 24;

/// The filed moves of `node` that `book` values or that the policy favours.
pub(super) fn steps(
    node: &Node,
    book: &Book,
    searcher: &mut impl Searcher,
) -> Vec<(Placement, Step)> {
    let line = &node.entry.line;
    let position = line.position(book.rules());
    let mut steps = valued_steps(node, &position, book, searcher);
    for (placement, probability) in searcher.policy(&position).into_iter().take(PLAUSIBLE) {
        let placement = line.signature().file(placement);
        match steps.iter_mut().find(|(known, _)| *known == placement) {
            Some((_, step)) => *step.probability.get_or_insert(0.0) += probability,
            None => {
                steps.push((placement, Step { probability: Some(probability), ..Step::default() }));
            }
        }
    }
    steps
}

fn valued_steps(
    node: &Node,
    position: &Position,
    book: &Book,
    searcher: &mut impl Searcher,
) -> Vec<(Placement, Step)> {
    let (mut steps, mut worths) = (Vec::new(), Vec::new());
    for (rank, edge) in node.record.edges.iter().enumerate() {
        let standing = Some((edge.margin.loss(node.record.margin()), rank));
        steps.push((edge.placement, Step { standing, ..Step::default() }));
        let worth = searcher.worth(book, position, &book.describe(position, edge));
        worths.extend(worth.map(|worth| (rank, Margin::new(worth))));
    }
    worths.sort_by_key(|&(_, worth)| Reverse(worth));
    for (own_rank, &(rank, worth)) in worths.iter().enumerate() {
        steps[rank].1.own_standing = Some((worth.loss(worths[0].1), own_rank));
    }
    steps
}
