//! Positions whose answers were found by other solvers.

use kado_engine::Budget;
use kado_engine::solver::{Goal, Solver, estimated_nodes};
use kado_rules::{Game, Move, Position, Rules, Start};

use crate::{endgames, frontier};

fn reproduces_the_endgames(mut solver: Solver) {
    let budget = Budget::default();
    for (line, (position, margin)) in (2..).zip(endgames()) {
        let outcome = solver.solve(&position, Goal::Outcome, &budget);
        assert_eq!(outcome.outcome(), Some(margin.cmp(&0)), "line {line}");
        let proof = solver.solve(&position, Goal::Margin, &budget);
        assert_eq!(proof.margin(), Some(margin), "line {line}");

        let mut game = Game::from_position(position);
        for mv in solver.best_line(&position, &proof, &budget).0 {
            assert!(mv != Move::Pass || !game.position().can_place(game.position().to_move()));
            game.play(mv).unwrap();
        }
        let (end, us) = (game.position(), position.to_move());
        assert!(end.is_finished(), "line {line}");
        assert_eq!(end.score(us) - end.score(!us), margin, "line {line}");
    }
}

#[test]
fn every_margin_is_reproduced_and_its_line_replays() {
    reproduces_the_endgames(Solver::new(32, 1));
}

#[test]
fn so_it_is_with_the_smallest_table() {
    reproduces_the_endgames(Solver::new(1, 1));
}

#[test]
fn so_it_is_on_two_threads() {
    reproduces_the_endgames(Solver::new(32, 2));
}

#[test]
fn outcomes_after_twenty_plies_are_reproduced_on_several_threads() {
    let mut solver = Solver::new(32, 3);
    for (position, outcome) in frontier("20") {
        let proof = solver.solve(&position, Goal::Outcome, &Budget::default());
        let found = proof.outcome().map(|sign| ["loss", "draw", "win"][(sign as i8 + 1) as usize]);
        assert!(found.is_some_and(|found| [found, "?"].contains(&outcome)), "{position:?}");
    }
}

#[test]
fn the_estimate_of_the_cost_is_usually_within_a_factor_of_ten() {
    let mut solver = Solver::new(32, 1);
    for goal in [Goal::Outcome, Goal::Margin] {
        let is_near = |(position, _): &(Position, &str)| {
            solver.clear();
            let nodes = solver.solve(position, goal, &Budget::default()).nodes;
            (nodes / 10..nodes * 10).contains(&estimated_nodes(position, goal))
        };
        assert!(frontier("20").filter(is_near).count() > 10, "{goal:?}");
        assert!(estimated_nodes(&Position::new(Rules::Gpcc, Start::TopLeft), goal) > 1 << 40);
    }
}
