//! A host of the match protocol asks each side for a pass after the game's last move.

use std::sync::mpsc::{self, Receiver, Sender};

use kado_protocol::gpcc::{self, Settings};
use kado_protocol::{Allowance, Candidate, Player, Task};
use kado_rules::{Game, Move, Position, Rules, Side, Start};

use crate::host::{Host, PATIENCE};
use crate::script::{first_fit, prompts};
use crate::wait_for_stop;

/// It ponders until it is stopped.
struct Witness {
    /// Gets the side to move of each position that the player is asked about.
    asked: Sender<Side>,
    /// Gets a message each time that pondering ends.
    stopped: Sender<()>,
}

impl Player for Witness {
    fn choose(&mut self, position: &Position, _: &Allowance, _: &Task) -> Candidate {
        self.asked.send(position.to_move()).unwrap();
        Candidate::unrated(first_fit(position))
    }

    fn ponder(&mut self, _: &Position, task: &Task) {
        assert!(wait_for_stop(task));
        self.stopped.send(()).unwrap();
    }
}

/// A game in which the player has answered its closing pass, and the host has not yet sent `9`.
struct Finished {
    host: Host,
    seat: Side,
    /// How many of the player's answers were moves of the game.
    turns: usize,
    asked: Receiver<Side>,
    stopped: Receiver<()>,
}

fn play_to_the_end(player_moves_last: bool) -> Finished {
    let mut game = Game::new(Rules::Icfpt, Start::TopLeft);
    while !game.position().is_finished() {
        game.play(first_fit(game.position())).unwrap();
    }
    let last_mover = !game.position().to_move();
    let seat = if player_moves_last { last_mover } else { !last_mover };
    let mut settings = Settings::default();
    (settings.time.move_time, settings.ponder) = (Some(PATIENCE), true);
    let moves = [game.moves(), &[Move::Pass; 2]].concat();
    let prompts = prompts(settings.dialect, Start::TopLeft, seat, &moves);

    let ((asking, asked), (stopping, stopped)) = (mpsc::channel(), mpsc::channel());
    let player = Witness { asked: asking, stopped: stopping };
    let mut host = Host::accept(move |endpoint| gpcc::play(player, endpoint, &settings));
    let answers: Vec<Move> = prompts.iter().map(|prompt| host.ask(prompt)).collect();
    assert_eq!(answers.last(), Some(&Move::Pass));
    Finished { host, seat, turns: answers.len() - 1, asked, stopped }
}

#[test]
fn the_last_mover_passes_without_being_shown_its_opponents_turn() {
    let mut game = play_to_the_end(true);
    game.host.send("9");
    game.host.close().unwrap();
    assert_eq!(game.asked.try_iter().collect::<Vec<_>>(), vec![game.seat; game.turns]);
}

#[test]
fn pondering_ends_with_the_opponents_last_move() {
    let game = play_to_the_end(false);
    for turn in 0..game.turns {
        assert_eq!(game.stopped.recv_timeout(PATIENCE), Ok(()), "after turn {turn}");
    }
}
