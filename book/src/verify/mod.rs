//! Checking that a book's stored values follow from its searches, and counting what it holds.

use crate::fault::{Fault, Problem};
use crate::format::Table;
use crate::graph::Graph;
use crate::record::Record;
use crate::walk::walk;

/// What a sound book holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of positions after 0, 1, 2, … plies.
    pub positions_by_ply: Vec<usize>,
    /// The positions whose value is exact.
    pub proven: usize,
    /// The positions that were last searched by an older searcher than the book's newest.
    pub outdated: usize,
    /// The fewest nodes that the search of any position was given.
    pub least_effort: u64,
}

pub(crate) fn verify(table: &Table) -> Result<Census, Vec<Fault>> {
    let (draft, mut faults) = walk(table);
    if !faults.is_empty() {
        return Err(faults);
    }
    let graph = Graph::of_version(&draft, table.version());
    for node in &graph.nodes {
        let mut stored = table.get(node.entry.line.key()).and_then(Result::ok).unwrap_or_default();
        if table.version() == 2 {
            // That version counted only a part of an older network's nodes.
            stored.total_effort = node.record.total_effort;
        }
        if stored != node.record {
            faults.push(difference(&stored, &node.record).at(&node.entry.line));
        }
    }
    if faults.is_empty() { Ok(census(&graph)) } else { Err(faults) }
}

fn difference(stored: &Record, derived: &Record) -> Problem {
    for edge in &derived.edges {
        let placement = edge.placement;
        match stored.edges.iter().find(|theirs| theirs.placement == placement) {
            Some(theirs) if theirs.explored == edge.explored => {
                if theirs.margin != edge.margin {
                    let (stored, backed_up) = (theirs.margin.squares(), edge.margin.squares());
                    return Problem::WrongMargin { placement, stored, backed_up };
                }
            }
            _ => return Problem::Unlinked(placement),
        }
    }
    Problem::Inconsistent
}

fn census(graph: &Graph) -> Census {
    let searches = || graph.nodes.iter().map(|node| node.record.provenance);
    let newest = searches().max_by_key(|search| search.generation).unwrap_or_default().searcher;
    let plies = graph.nodes.chunk_by(|a, b| a.entry.line.plies() == b.entry.line.plies());
    Census {
        positions_by_ply: plies.map(<[_]>::len).collect(),
        proven: graph.nodes.iter().filter(|node| node.record.proven).count(),
        outdated: searches().filter(|search| !search.solved && search.searcher != newest).count(),
        least_effort: searches().map(|search| search.effort).min().unwrap_or(0).into(),
    }
}

#[cfg(test)]
mod tests;
