//! Which positions to search next: drop-out expansion, with costs for each side.

mod cost;
mod steps;

use std::collections::{BTreeSet, HashSet};

use kado_rules::{Game, Placement};

use self::cost::{Cost, Costs};
use self::steps::steps;
use crate::draft::{Entry, distinct_moves};
use crate::graph::{Graph, Node};
use crate::key::{Key, Line, Signature, mover, upright};
use crate::options::{BuildOptions, Renew};
use crate::searcher::Searcher;

/// Until the main line has this many plies, every plan adds one to it, whatever that costs.
const MAIN_LINE: usize = 12;

/// Why a position is searched, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// It arose in a game, after this many plies.
    Played(usize),
    /// It answers the first move that has this rank in the policy.
    FirstMove(usize),
    MainLine,
    Cost(Cost),
}

/// A search of the position `key`: that of `node`, or the one that `then` leads to from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    priority: Priority,
    key: Key,
    node: usize,
    then: Option<Placement>,
}

/// The most pressing `wanted` searches, in order, leaving out those of the positions in `busy`.
pub(crate) fn plan(
    graph: &Graph,
    options: &BuildOptions,
    busy: &HashSet<Key>,
    wanted: usize,
    searcher: &mut impl Searcher,
) -> Vec<Line> {
    if graph.nodes.is_empty() {
        let needed = busy.is_empty() && (options.positions > 0 || !options.games.is_empty());
        return needed.then(Line::default).into_iter().collect();
    }
    let coming = busy.iter().filter(|&&key| graph.index(key).is_none()).count();
    let vacancies = options.positions.saturating_sub(graph.nodes.len() + coming);
    let mut planner = Planner { graph, options, busy, wanted, vacancies, best: BTreeSet::new() };
    planner.follow_games();
    planner.answer_first_moves(searcher);
    planner.extend_main_line();
    planner.extend_cheapest(searcher);
    planner.finish()
}

struct Planner<'a> {
    graph: &'a Graph<'a>,
    options: &'a BuildOptions,
    busy: &'a HashSet<Key>,
    wanted: usize,
    /// How many positions may still be added.
    vacancies: usize,
    best: BTreeSet<Candidate>,
}

impl Planner<'_> {
    /// Offers the first position of each game that the book lacks.
    fn follow_games(&mut self) {
        let options = self.options;
        for (game, _) in
            options.games.iter().zip(0..).filter(|&(_, number)| options.is_mine(number))
        {
            if let Some((node, placement)) = self.departure(game) {
                let plies = self.graph.nodes[node].entry.line.plies();
                self.offer(Priority::Played(plies), node, Some(placement));
            }
        }
    }

    /// The node at which `game` leaves the book, and the filed move by which it does.
    fn departure(&self, game: &Game) -> Option<(usize, Placement)> {
        for (position, mv) in game.history() {
            let signature = Signature::of(&position)?;
            let index = self.graph.index(signature.key())?;
            let node = &self.graph.nodes[index];
            let placement = signature.file(upright(&position).placement(mv.placement()?));
            if node.record.proven {
                break;
            }
            if self.graph.index(node.entry.line.key_after(placement)).is_none() {
                return Some((index, placement));
            }
        }
        None
    }

    fn answer_first_moves(&mut self, searcher: &mut impl Searcher) {
        let root = &self.graph.nodes[0];
        let position = root.entry.line.position(self.graph.draft.rules);
        let mut moves = distinct_moves(&root.entry.line, &position);
        if self.vacancies == 0 || root.record.explored().count() == moves.len() {
            return;
        }
        let policy = searcher.policy(&position);
        moves.sort_by_cached_key(|&first| policy.iter().take_while(|p| p.0 != first).count());
        for (rank, first) in moves.into_iter().enumerate() {
            let key = root.entry.line.key_after(first);
            if self.graph.index(key).is_none() && self.options.is_mine(key) {
                self.offer(Priority::FirstMove(rank), 0, Some(first));
            }
        }
    }

    fn extend_main_line(&mut self) {
        let mut index = 0;
        for _ in 0..MAIN_LINE {
            let node = &self.graph.nodes[index];
            let best = node.record.edges[0].placement;
            match self.graph.index(node.entry.line.key_after(best)) {
                Some(next) => index = next,
                None if self.may_extend(node) => {
                    return self.offer(Priority::MainLine, index, Some(best));
                }
                None => return,
            }
        }
    }

    /// Finds the cost of every position, and offers each that is due and each just outside.
    fn extend_cheapest(&mut self, searcher: &mut impl Searcher) {
        let graph = self.graph;
        let mut costs = vec![Costs::UNREACHED; graph.nodes.len()];
        costs[0] = Costs::EMPTY_BOARD;
        for (index, node) in graph.nodes.iter().enumerate() {
            let (line, here) = (&node.entry.line, costs[index]);
            // Costs only rise along a line, so nothing beyond can be wanted either.
            if node.record.proven || !self.would_take(Priority::Cost(here.least())) {
                continue;
            }
            if self.owns(node)
                && (self.is_stale(node) || graph.draft.has_explored_all_found(node.entry))
            {
                self.offer(Priority::Cost(here.least()), index, None);
            }
            for (placement, step) in steps(node, graph.draft.rules, searcher) {
                let there = here.after(mover(line.plies()), step);
                match graph.index(line.key_after(placement)) {
                    Some(next) => costs[next].lower_to(there),
                    None if self.may_extend(node) => {
                        self.offer(Priority::Cost(there.least()), index, Some(placement));
                    }
                    None => {}
                }
            }
        }
    }

    /// Whether `node` falls to this shard. They all need the empty board.
    fn owns(&self, node: &Node) -> bool {
        let Entry { line, unmerged, .. } = node.entry;
        *unmerged || line.plies() == 0 || self.options.is_mine(line.key())
    }

    /// Whether positions may be added behind `node`. First moves are shared out apart.
    fn may_extend(&self, node: &Node) -> bool {
        let open = node.entry.line.plies() > 0 && !node.record.proven;
        open && self.vacancies > 0 && self.owns(node) && !self.is_stale(node)
    }

    fn is_stale(&self, node: &Node) -> bool {
        self.options.renew == Renew::Everything && self.options.is_stale(node.record.provenance)
    }

    fn would_take(&self, priority: Priority) -> bool {
        self.best.len() < self.wanted
            || self.best.last().is_some_and(|last| priority < last.priority)
    }

    fn offer(&mut self, priority: Priority, node: usize, then: Option<Placement>) {
        let line = &self.graph.nodes[node].entry.line;
        let key = then.map_or(line.key(), |placement| line.key_after(placement));
        let fits = |placement: Placement| {
            let next = line.position(self.graph.draft.rules).after(placement.into());
            line.plies() < self.options.plies && next.can_place(next.to_move())
        };
        if self.would_take(priority) && !self.busy.contains(&key) && then.is_none_or(fits) {
            self.best.insert(Candidate { priority, key, node, then });
            if self.best.len() > self.wanted {
                self.best.pop_last();
            }
        }
    }

    fn finish(mut self) -> Vec<Line> {
        let mut planned = HashSet::new();
        let mut lines = Vec::new();
        for Candidate { priority, key, node, then } in self.best {
            let line = &self.graph.nodes[node].entry.line;
            let allowed =
                then.is_none() || self.vacancies > 0 || matches!(priority, Priority::Played(_));
            if allowed && planned.insert(key) {
                self.vacancies = self.vacancies.saturating_sub(then.is_some().into());
                lines.push(then.map_or_else(|| line.clone(), |placement| line.then(placement)));
            }
        }
        lines
    }
}
