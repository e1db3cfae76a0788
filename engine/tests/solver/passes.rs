//! Solves in which a side may pass by choice.

use kado_engine::Budget;
use kado_engine::solver::{Goal, Passing, Solver};
use kado_rules::{Game, Move, Rules};

use crate::{position, rows};

#[test]
fn every_margin_is_reproduced_with_and_without_passes_by_one_solver() {
    for (mut solver, budget) in [1, 2].map(|threads| (Solver::new(8, threads), Budget::default())) {
        for [forced, either, moves] in rows(include_str!("vectors/passes.tsv")) {
            let position = position(Rules::Icfpt, moves);
            for (passing, margin) in [(Passing::Forced, forced), (Passing::Either, either)] {
                solver.set_passing(passing);
                let proof = solver.solve(&position, Goal::Margin, &budget);
                assert_eq!(proof.margin(), margin.parse().ok(), "{passing:?} {moves}");

                let mut game = Game::from_position(position);
                for mv in solver.best_line(&position, &proof, &budget).0 {
                    game.play(mv).unwrap();
                }
                let (end, us) = (game.position(), position.to_move());
                assert!(end.is_finished(), "{passing:?} {moves}");
                assert_eq!(end.score(us) - end.score(!us), proof.lower, "{passing:?} {moves}");
            }
        }
    }
}

#[test]
fn after_a_pass_the_present_margin_is_proven_without_search() {
    let position = position(Rules::Icfpt, "55u0 aaa0 77t4 0000");
    let mut solver = Solver::new(1, 1);
    solver.set_passing(Passing::Either);
    let proof = solver.solve(&position, Goal::Outcome, &Budget::default());
    assert_eq!((proof.lower, proof.best, proof.nodes), (9, Some(Move::Pass), 0));
}

#[test]
fn no_side_passes_on_its_first_move_or_under_official_rules() {
    assert!(!Passing::Either.allows(&position(Rules::Icfpt, "55u0")));
    assert!(!Passing::Either.allows(&position(Rules::Official, "55u0 aau0")));
    assert!(Passing::Either.allows(&position(Rules::Gpcc, "55u0 aau0")));
}
