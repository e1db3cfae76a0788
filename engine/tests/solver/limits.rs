//! Solves that are cut short, and go on later.

use std::time::Instant;

use kado_engine::Budget;
use kado_engine::solver::{CheckpointError, Goal, Solver};
use kado_rules::{Move, Position, Rules, Start};

use crate::{endgames, frontier};

fn nodes(limit: u64) -> Budget {
    Budget { nodes: Some(limit), ..Budget::default() }
}

#[test]
fn bounds_and_best_move_hold_wherever_the_budget_ends() {
    let (mut solver, mut judge) = (Solver::new(1, 1), Solver::new(8, 1));
    for (position, margin) in endgames() {
        for limit in [0, 30, 300] {
            solver.clear();
            let proof = solver.solve(&position, Goal::Margin, &nodes(limit));
            assert!((proof.lower..=proof.upper).contains(&margin));
            if let Some(best) = proof.best {
                let played = judge.solve_move(&position, best, Goal::Margin, &Budget::default());
                assert!(played.lower >= proof.lower);
            }
        }
    }
}

#[test]
fn a_window_is_left_on_the_right_side() {
    let mut solver = Solver::new(8, 1);
    for (position, margin) in endgames() {
        let proof = solver.solve_within(&position, -3..=4, &Budget::default());
        assert!((proof.lower..=proof.upper).contains(&margin));
        assert_eq!(proof.lower.clamp(-4, 5), proof.upper.clamp(-4, 5));
    }
}

#[test]
fn a_spent_budget_still_gives_a_legal_move() {
    let position = Position::new(Rules::Icfpt, Start::TopLeft);
    let late = Budget { deadline: Some(Instant::now()), ..Budget::default() };
    for (threads, budget) in [(1, late.clone()), (2, late), (2, nodes(10_000))] {
        let proof = Solver::new(1, threads).solve(&position, Goal::Outcome, &budget);
        assert!(!proof.settles(Goal::Outcome));
        assert!(position.moves().contains(&proof.best.unwrap()));
    }
}

#[test]
fn a_blocked_side_that_answers_a_pass_ends_the_game() {
    let blocked = |it: &Position| !it.can_place(!it.to_move()) && !it.is_finished();
    let mut position = Position::new(Rules::Gpcc, Start::TopLeft);
    while !blocked(&position) {
        position = position.after(position.moves()[0]);
    }
    let position = position.after(Move::Pass);
    let proof = Solver::new(1, 1).solve(&position, Goal::Margin, &Budget::default());
    assert_eq!((proof.margin(), proof.best), (Some(position.margin()), Some(Move::Pass)));
}

#[test]
fn a_cleared_solver_repeats_itself() {
    let mut solver = Solver::new(1, 1);
    let mut solve_all = || {
        solver.clear();
        let solve = |(position, _)| solver.solve(&position, Goal::Margin, &nodes(20_000));
        frontier("20").map(solve).collect::<Vec<_>>()
    };
    assert_eq!(solve_all(), solve_all());
}

/// A position that takes a while, and its checkpoint after most of the work.
fn interrupted() -> (Position, Vec<u8>) {
    let (position, _) = frontier("20").nth(5).unwrap();
    let whole = Solver::new(8, 1).solve(&position, Goal::Margin, &Budget::default());
    let mut solver = Solver::new(8, 1);
    solver.keep_journal();
    assert!(
        !solver.solve(&position, Goal::Margin, &nodes(whole.nodes * 9 / 10)).settles(Goal::Margin)
    );
    (position, solver.watch().checkpoint(&position))
}

#[test]
fn a_checkpoint_saves_the_work_done() {
    let (position, checkpoint) = interrupted();
    let whole = Solver::new(8, 1).solve(&position, Goal::Margin, &Budget::default());
    let mut solver = Solver::new(4, 1);
    solver.resume(&position, &checkpoint).unwrap();
    let rest = solver.solve(&position, Goal::Margin, &Budget::default());
    assert_eq!(rest.margin(), whole.margin());
    assert!(rest.nodes < whole.nodes / 2, "{} of {} nodes", rest.nodes, whole.nodes);

    let other = position.with_rules(Rules::Official);
    assert_eq!(solver.resume(&other, &checkpoint), Err(CheckpointError::OtherPosition));
    assert!(solver.resume(&position, &checkpoint[..checkpoint.len() - 1]).is_err());
}

#[test]
fn a_checkpoint_of_version_1_opens() {
    let (position, margin) = endgames().next().unwrap();
    let mut solver = Solver::new(1, 1);
    solver.resume(&position, include_bytes!("vectors/version-1.checkpoint")).unwrap();
    assert_eq!(solver.solve(&position, Goal::Margin, &nodes(100)).margin(), Some(margin));
}
