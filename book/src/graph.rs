//! What follows from a draft: which moves link its positions, and their values.

use std::collections::HashMap;

use kado_rules::Rules;

use crate::draft::{Draft, Entry};
use crate::format::{Table, VERSION};
use crate::key::Key;
use crate::record::{Edge, Margin, Record};
use crate::{mirror, practical};

/// A position, with its moves.
pub(crate) struct Node<'a> {
    pub entry: &'a Entry,
    pub record: Record,
}

/// Every position of a draft, with every legal move between two of them.
pub(crate) struct Graph<'a> {
    pub draft: &'a Draft,
    /// By the number of plies, so that a position comes before those that it leads to.
    pub nodes: Vec<Node<'a>>,
    indices: HashMap<Key, u32>,
}

impl<'a> Graph<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        Self::of_version(draft, VERSION)
    }

    /// The values that a file of this version holds. Those of version 1 ignore the mirror draw.
    pub fn of_version(draft: &'a Draft, version: u32) -> Self {
        let mut entries: Vec<&Entry> = draft.entries.values().collect();
        entries.sort_by_cached_key(|entry| (entry.line.plies(), entry.line.key()));
        let indices = entries.iter().map(|entry| entry.line.key()).zip(0..).collect();
        let node = |entry| Node { entry, record: Record::default() };
        let nodes = entries.into_iter().map(node).collect();
        let mut graph = Self { draft, nodes, indices };
        for index in (0..graph.nodes.len()).rev() {
            graph.back_up(index, version > 1);
            graph.link_predecessors(index);
        }
        graph
    }

    /// Where the position with `key` stands in `nodes`.
    pub fn index(&self, key: Key) -> Option<usize> {
        self.indices.get(&key).map(|&index| index as usize)
    }

    pub fn to_table(&self) -> Table {
        let mut records: Vec<(Key, &Record)> =
            self.nodes.iter().map(|node| (node.entry.line.key(), &node.record)).collect();
        records.sort_unstable_by_key(|&(key, _)| key);
        Table::write(self.draft.rules, records.into_iter())
    }

    /// Completes a record that has all its links, by joining them with the position's own search.
    fn back_up(&mut self, index: usize, knows_mirror: bool) {
        let Node { entry, record } = &mut self.nodes[index];
        let (entry, edges) = (*entry, &mut record.edges);
        let provenance = entry.search.provenance;
        for &(placement, margin) in &entry.search.moves {
            match edges.iter_mut().find(|edge| edge.placement == placement) {
                Some(link) => link.searched = Some(margin),
                None => edges.push(Edge { searched: Some(margin), ..Edge::new(placement, margin) }),
            }
        }
        if knows_mirror {
            allow_for_mirror(entry, self.draft.rules, edges);
        }
        if provenance.solved
            && let Some(&(best, exact)) = entry.search.moves.first()
        {
            // A proof outranks every estimate from further down.
            for edge in edges.iter_mut() {
                edge.proven |= edge.placement == best;
                edge.margin = if edge.placement == best { exact } else { edge.margin.min(exact) };
            }
        }
        for edge in edges.iter_mut() {
            edge.played = entry.experience.replies.get(&edge.placement).copied().unwrap_or(0);
            if provenance.solved || !edge.explored {
                edge.practical = edge.margin;
            }
        }
        edges.sort_unstable_by_key(Edge::rank);
        let exhausted = entry.search.moves.is_empty();
        record.proven = provenance.solved || exhausted && edges.iter().all(|edge| edge.proven);
        record.provenance = provenance;
        record.unmerged = entry.unmerged;
        record.games = entry.experience.games;
        self.add_up_effort(index);
    }

    /// Counts each position one move on, but goes further only down the main line: whole subtrees
    /// would count their transpositions many times.
    fn add_up_effort(&mut self, index: usize) {
        let Node { entry, record } = &self.nodes[index];
        let mut below = 0_u32;
        for (rank, edge) in record.edges.iter().enumerate().filter(|(_, edge)| edge.explored) {
            if let Some(next) = self.after(entry, edge) {
                let effort = if rank == 0 { next.total_effort } else { next.provenance.effort };
                below = below.saturating_add(effort);
            }
        }
        self.nodes[index].record.total_effort = record.provenance.effort.saturating_add(below);
    }

    /// The record of the position that `edge` of `entry` leads to, if it is explored.
    fn after(&self, entry: &Entry, edge: &Edge) -> Option<&Record> {
        let next = edge.explored.then(|| self.index(entry.line.key_after(edge.placement)))??;
        Some(&self.nodes[next].record)
    }

    /// The [practical] value of a backed-up position in which the book's opponent is to move.
    fn for_fallible_mover(&self, entry: &Entry, record: &Record) -> Margin {
        let value = |edge: &Edge| match self.after(entry, edge) {
            // The two margins differ where the mirror draw is on offer.
            Some(next) if edge.margin == -next.margin() => -next.practical(),
            _ => edge.margin,
        };
        practical::for_fallible_mover(record, &record.edges.iter().map(value).collect::<Vec<_>>())
    }

    /// Gives each position that leads to a backed-up one the move that does.
    fn link_predecessors(&mut self, index: usize) {
        let Node { entry, record } = &self.nodes[index];
        let (entry, margin, proven) = (*entry, -record.margin(), record.proven);
        let practical = if proven { margin } else { -self.for_fallible_mover(entry, record) };
        for (key, placement) in entry.line.predecessors() {
            if let Some(before) = self.index(key) {
                let link =
                    Edge { proven, explored: true, practical, ..Edge::new(placement, margin) };
                self.nodes[before].record.edges.push(link);
            }
        }
    }
}

/// Corrects the estimates for the mirror draw: a move that concedes it is worth at most 0, and one
/// that takes it at least 0. An explored move already has this from the position that it leads to.
fn allow_for_mirror(entry: &Entry, rules: Rules, edges: &mut Vec<Edge>) {
    const DRAW: Margin = Margin(0);
    let position = entry.line.position(rules);
    for edge in edges.iter_mut().filter(|edge| !edge.explored) {
        if mirror::concedes_draw(&position, edge.placement) {
            edge.margin = edge.margin.min(DRAW);
        }
    }
    let Some(placement) = mirror::drawing_move(&position) else { return };
    let placement = entry.line.signature().file(placement);
    match edges.iter_mut().find(|edge| edge.placement == placement) {
        Some(edge) => {
            (edge.margin, edge.practical) = (edge.margin.max(DRAW), edge.practical.max(DRAW));
        }
        None => edges.push(Edge::new(placement, DRAW)),
    }
}
