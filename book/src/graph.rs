//! What follows from a draft: which moves link its positions, and their values by negamax.

use std::collections::HashMap;

use kado_rules::Rules;

use crate::draft::{Draft, Entry};
use crate::format::Table;
use crate::key::Key;
use crate::record::{Edge, Record};

/// A position, with its moves.
pub(crate) struct Node<'a> {
    pub entry: &'a Entry,
    pub record: Record,
}

/// Every position of a draft, with every legal move between two of them.
pub(crate) struct Graph<'a> {
    pub rules: Rules,
    /// By the number of plies, so that a position comes before those that it leads to.
    pub nodes: Vec<Node<'a>>,
    indices: HashMap<Key, u32>,
}

impl<'a> Graph<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        let mut entries: Vec<&Entry> = draft.entries.values().collect();
        entries.sort_by_cached_key(|entry| (entry.line.plies(), entry.line.key()));
        let indices = entries.iter().map(|entry| entry.line.key()).zip(0..).collect();
        let node = |entry| Node { entry, record: Record::default() };
        let nodes = entries.into_iter().map(node).collect();
        let mut graph = Self { rules: draft.rules, nodes, indices };
        for index in (0..graph.nodes.len()).rev() {
            graph.back_up(index);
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
        Table::write(self.rules, records.into_iter())
    }

    /// Completes a record that has all its links, by joining them with the position's own search.
    fn back_up(&mut self, index: usize) {
        let Node { entry, record } = &mut self.nodes[index];
        let (entry, edges) = (*entry, &mut record.edges);
        let provenance = entry.search.provenance;
        for &(placement, margin) in &entry.search.moves {
            let searched =
                Edge { placement, margin, proven: false, explored: false, searched: Some(margin) };
            match edges.iter_mut().find(|edge| edge.placement == placement) {
                Some(link) => link.searched = Some(margin),
                None => edges.push(searched),
            }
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
        edges.sort_unstable_by_key(Edge::rank);
        let exhausted = entry.search.moves.is_empty();
        record.proven = provenance.solved || exhausted && edges.iter().all(|edge| edge.proven);
        record.provenance = provenance;
        record.unmerged = entry.unmerged;
        self.add_up_effort(index);
    }

    /// Counts each position one move on, but goes further only down the main line: whole subtrees
    /// would count their transpositions many times.
    fn add_up_effort(&mut self, index: usize) {
        let Node { entry, record } = &self.nodes[index];
        let mut below = 0_u32;
        for (rank, edge) in record.edges.iter().enumerate().filter(|(_, edge)| edge.explored) {
            if let Some(next) = self.index(entry.line.key_after(edge.placement)) {
                let next = &self.nodes[next].record;
                let effort = if rank == 0 { next.total_effort } else { next.provenance.effort };
                below = below.saturating_add(effort);
            }
        }
        let record = &mut self.nodes[index].record;
        record.total_effort = record.provenance.effort.saturating_add(below);
    }

    /// Gives each position that leads to a backed-up one the move that does.
    fn link_predecessors(&mut self, index: usize) {
        let Node { entry, record } = &self.nodes[index];
        let (entry, margin, proven) = (*entry, -record.margin(), record.proven);
        for (key, placement) in entry.line.predecessors() {
            if let Some(before) = self.index(key) {
                let link = Edge { placement, margin, proven, explored: true, searched: None };
                self.nodes[before].record.edges.push(link);
            }
        }
    }
}
