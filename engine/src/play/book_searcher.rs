//! The engine as the searcher that a book is built with.

use std::ops::ControlFlow;

use kado_book::{SearchResult, Searcher};
use kado_rules::{Placement, Position};

use super::mirror;
use crate::solver::{self, Goal};
use crate::{Budget, Engine, Options, Stop};

/// The share of a small score that is win bonus. In play it grows with the game; in a book it is
/// fixed, because otherwise a long line would get a lower margin than a short one of equal score.
const BONUS_SHARE: f32 = 0.3;

/// Starts each search with empty tables, so that a result does not depend on which thread ran it.
#[derive(Debug)]
pub struct BookSearcher {
    engine: Engine,
    stop: Stop,
}

impl BookSearcher {
    /// A searcher that `stop` interrupts.
    pub fn new(options: Options, stop: &Stop) -> Self {
        Self { engine: Engine::new(options), stop: stop.clone() }
    }

    fn solve(&mut self, position: &Position, budget: &Budget) -> Option<SearchResult> {
        if Some(solver::estimated_nodes(position, Goal::Margin)) > budget.nodes {
            return None;
        }
        let proof = self.engine.solver.solve(position, Goal::Margin, budget);
        Some(SearchResult::Solved(proof.best?.placement()?, proof.margin()?))
    }

    fn estimate(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        budget: &Budget,
    ) -> SearchResult {
        let search = &mut self.engine.search;
        let root = search.root(position).preferring(|placement| !excluded.contains(&placement));
        let root = mirror::keep_good_breaks(search, position, root).with_lines(top);
        let best =
            search.deepen(&root, budget, &mut |_| ControlFlow::Continue(())).best.into_iter();
        let moves = best
            .filter_map(|rated| Some((rated.mv.placement()?, rated.score.less_bonus(BONUS_SHARE))));
        SearchResult::Estimated(moves.collect())
    }
}

impl Searcher for BookSearcher {
    fn search(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        nodes: u64,
    ) -> Option<SearchResult> {
        self.engine.new_game();
        let budget = Budget { nodes: Some(nodes), deadline: None, stop: self.stop.clone() };
        let solved = self.solve(position, &budget);
        let result = solved.unwrap_or_else(|| self.estimate(position, excluded, top, &budget));
        (!self.stop.is_stopped()).then_some(result)
    }

    fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
        self.engine.policy(position)
    }
}
