//! Reading a whole book back into a draft, and finding what is wrong with it.

use std::collections::HashSet;

use kado_rules::{IllegalMove, Placement};

use crate::draft::Draft;
use crate::format::Table;
use crate::graph::Graph;
use crate::key::Line;
use crate::record::Record;

/// Something wrong at one position of a book.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {problem}", place(line))]
pub struct Fault {
    line: Vec<Placement>,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Problem {
    #[error("{0:#06x} stands for no move")]
    NotAMove(u16),
    #[error("{0} is illegal: {1}")]
    Illegal(Placement, IllegalMove),
    #[error("{0} is listed twice, or in place of its mirror image")]
    Repeated(Placement),
    #[error("the book links to this position, but does not hold it")]
    Missing,
    #[error("no move is either searched or explored")]
    NoValue,
    #[error("no line leads to {0} of the book's positions")]
    Unreachable(usize),
    #[error("{0} leads to a position of the book, but is not linked to it")]
    Unlinked(Placement),
    #[error("{placement} has the margin {stored}, but {backed_up} backs up to it")]
    WrongMargin { placement: Placement, stored: f32, backed_up: f32 },
    #[error("the proofs, the total effort or the order of the moves do not follow from the rest")]
    Inconsistent,
}

impl Problem {
    fn at(self, line: &Line) -> Fault {
        Fault { line: line.placements().to_vec(), problem: self }
    }
}

/// Where `line` leads, in words.
pub(crate) fn place(line: &[Placement]) -> String {
    let codes: Vec<String> = line.iter().map(Placement::to_string).collect();
    if line.is_empty() { "on the empty board".into() } else { format!("after {}", codes.join(" ")) }
}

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

/// The positions of `table` that lines from the empty board reach, and the faults on the way.
pub(crate) fn walk(table: &Table) -> (Draft, Vec<Fault>) {
    let (mut draft, mut faults) = (Draft::new(table.rules()), Vec::new());
    let root = Line::default();
    let mut seen = HashSet::from([root.key()]);
    let mut waiting = if table.len() == 0 { Vec::new() } else { vec![root] };
    while let Some(line) = waiting.pop() {
        match read(table, &line) {
            Ok(record) => {
                let links = record.explored().map(|edge| edge.placement);
                let unseen = links.filter(|&placement| seen.insert(line.key_after(placement)));
                waiting.extend(unseen.map(|placement| line.then(placement)));
                draft.insert_record(line, &record);
            }
            Err(problem) => faults.push(problem.at(&line)),
        }
    }
    // A fault cuts off what lies beyond it, which is no further news.
    if faults.is_empty() && draft.entries.len() < table.len() {
        faults.push(Problem::Unreachable(table.len() - draft.entries.len()).at(&Line::default()));
    }
    (draft, faults)
}

/// The record at the end of `line`, if its moves can be played.
fn read(table: &Table, line: &Line) -> Result<Record, Problem> {
    let record = table.get(line.key()).ok_or(Problem::Missing)?.map_err(Problem::NotAMove)?;
    let position = line.position(table.rules());
    for (index, edge) in record.edges.iter().enumerate() {
        let placement = edge.placement;
        position.check(placement.into()).map_err(|why| Problem::Illegal(placement, why))?;
        if line.signature().file(placement) != placement
            || record.edges[..index].iter().any(|earlier| earlier.placement == placement)
        {
            return Err(Problem::Repeated(placement));
        }
    }
    if !record.edges.iter().any(|edge| edge.explored || edge.searched.is_some()) {
        return Err(Problem::NoValue);
    }
    Ok(record)
}

pub(crate) fn verify(table: &Table) -> Result<Census, Vec<Fault>> {
    let (draft, mut faults) = walk(table);
    if !faults.is_empty() {
        return Err(faults);
    }
    let graph = Graph::new(&draft);
    for node in &graph.nodes {
        let stored = table.get(node.entry.line.key()).and_then(Result::ok).unwrap_or_default();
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
