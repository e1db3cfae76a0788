//! Whatever a player does, the host gets a legal move.

use std::thread;
use std::time::Duration;

use kado_protocol::gpcc::{self, Settings};
use kado_protocol::{Allowance, Candidate, Player, Task};
use kado_rules::{Game, Move, Position, Rules, Start};

use crate::host::{Host, PATIENCE};
use crate::wait_for_stop;

struct Scripted(fn(&Task) -> Move);

impl Player for Scripted {
    fn choose(&mut self, _: &Position, _: &Allowance, task: &Task) -> Candidate {
        Candidate::unrated(self.0(task))
    }
}

fn code(text: &str) -> Move {
    text.parse().unwrap()
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}

/// The player's first two moves, which must be legal.
fn two_moves(player: impl Player, move_time: Duration, ponder: bool) -> [Move; 2] {
    two_moves_under(Rules::Gpcc, player, move_time, ponder)
}

fn two_moves_under(
    rules: Rules,
    player: impl Player,
    move_time: Duration,
    ponder: bool,
) -> [Move; 2] {
    let mut settings = Settings::default();
    settings.rules = rules;
    (settings.time.move_time, settings.ponder) = (Some(move_time), ponder);
    let mut host = Host::accept(move |endpoint| gpcc::play(player, endpoint, &settings));

    let first = host.ask("25");
    let second = host.ask("4aaa0");
    host.send("9");
    host.close().unwrap();
    let mut game = Game::new(rules, Start::TopLeft);
    for mv in [first, code("aaa0"), second] {
        game.play(mv).unwrap();
    }
    [first, second]
}

#[test]
fn a_panic_an_illegal_move_and_a_pass_by_choice_are_replaced() {
    let scripts: [fn(&Task) -> Move; 3] = [|_| panic!("a bug"), |_| code("11a0"), |_| Move::Pass];
    for script in scripts {
        let moves = two_moves(Scripted(script), 10 * PATIENCE, false);
        assert_eq!(moves.map(|mv| mv.placement().unwrap().piece().size()), [5, 5]);
    }
}

#[test]
fn under_icfpt_a_pass_by_choice_is_sent_unless_it_would_open() {
    let moves = two_moves_under(Rules::Icfpt, Scripted(|_| Move::Pass), 10 * PATIENCE, false);
    assert_eq!(moves.map(|mv| mv == Move::Pass), [false, true]);
}

#[test]
fn a_player_that_hangs_is_answered_for() {
    let moves = two_moves(Scripted(|_| hang()), Duration::from_millis(20), false);
    assert_eq!(moves.map(|mv| mv.placement().unwrap().piece().size()), [5, 5]);
}

#[test]
fn the_best_move_so_far_is_sent_if_it_is_legal() {
    let script = |task: &Task| {
        task.propose(code("55a0"));
        panic!("a bug")
    };
    assert_eq!(two_moves(Scripted(script), 10 * PATIENCE, false)[0], code("55a0"));
}

#[test]
fn pondering_is_stopped_by_the_next_prompt() {
    struct Ponderer {
        has_pondered: bool,
    }

    impl Player for Ponderer {
        fn choose(&mut self, _: &Position, _: &Allowance, _: &Task) -> Candidate {
            Candidate::unrated(code(if self.has_pondered { "66b0" } else { "55a0" }))
        }

        fn ponder(&mut self, _: &Position, task: &Task) {
            self.has_pondered = wait_for_stop(task);
        }
    }

    let moves = two_moves(Ponderer { has_pondered: false }, 10 * PATIENCE, true);
    assert_eq!(moves, [code("55a0"), code("66b0")]);
}
