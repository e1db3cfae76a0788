//! The games of a check.

use kado_protocol::gpcc::Code;
use kado_rules::{Move, Side, Start};
use rand::Rng;

use super::partner::{self, Aim};
use crate::fault::{Fault, Halt};
use crate::referee::Referee;
use crate::results::End;
use crate::seat::Seat;

/// One game between the program and the sparring partner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub title: &'static str,
    /// The program's side.
    pub side: Side,
    /// The first mover's start cell.
    pub start: Start,
    pub aim: Aim,
    /// Whether messages arrive a byte at a time.
    pub split: bool,
    /// The referee ends the game after this many moves.
    pub plies: usize,
}

const fn whole_game(title: &'static str, side: Side, start: Start, aim: Aim) -> Trial {
    Trial { title, side, start, aim, split: false, plies: usize::MAX }
}

pub(super) const TRIALS: [Trial; 9] = {
    use Side::{First, Second};
    use Start::{BottomRight, TopLeft};
    [
        whole_game("moving first, from 55", First, TopLeft, Aim::Nothing),
        whole_game("moving second, from aa", Second, TopLeft, Aim::Nothing),
        whole_game("moving first, from aa", First, BottomRight, Aim::Nothing),
        whole_game("moving second, from 55", Second, BottomRight, Aim::Nothing),
        Trial {
            split: true,
            plies: 8,
            ..whole_game("split messages", Second, TopLeft, Aim::Nothing)
        },
        whole_game("passes by a blocked opponent", First, TopLeft, Aim::BeBlocked),
        whole_game("an opponent that passes, then places again", First, TopLeft, Aim::PassByChoice),
        whole_game("passing when blocked", Second, TopLeft, Aim::Block),
        Trial {
            plies: 4,
            ..whole_game("the end in place of a prompt", First, TopLeft, Aim::Nothing)
        },
    ]
};

/// The kinds of pass that a game held.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passes {
    pub by_partner: bool,
    pub forced: bool,
    pub by_choice: bool,
}

impl Trial {
    /// What a program that fails only here has most likely overlooked.
    pub fn hint(self) -> &'static str {
        match (self.aim, self.side, self.start) {
            _ if self.split => "A message may arrive a byte at a time: read until it is whole.",
            _ if self.plies < usize::MAX => "The end may come in place of any prompt.",
            (Aim::BeBlocked, ..) => "A blocked opponent passes, and the game goes on.",
            (Aim::PassByChoice, ..) => "A side may pass although it could place, and place later.",
            (Aim::Block, ..) => "A blocked side is still asked, and must pass.",
            (_, _, Start::BottomRight) => "The first mover may start on aa, and the second on 55.",
            (_, Side::Second, _) => "The second mover's prompts differ, also between the dialects.",
            (_, Side::First, _) => "",
        }
    }

    /// Like the contest host, this asks on until both sides have passed, even if neither can place.
    pub fn play(
        self,
        referee: &mut Referee,
        seat: &mut Seat,
        rng: &mut impl Rng,
    ) -> Result<Passes, Halt> {
        let (mut seen, mut in_a_row) = (Passes::default(), 0);
        for ply in 0..self.plies {
            let position = *referee.game().position();
            if in_a_row == 2 || position.is_called_off() {
                break;
            }
            let is_programs_turn = Side::BOTH[ply % 2] == self.side;
            let code = if is_programs_turn {
                match referee.ask(seat) {
                    Err(Halt::Fault(fault)) if fault.end == End::Resign => break,
                    answer => expect_host_spelling(answer?, seat)?,
                }
            } else {
                referee.play(partner::choose(&position, ply, self.aim, rng))?
            };
            if code.mv() == Move::Pass {
                in_a_row += 1;
                *match (is_programs_turn, position.can_place(self.side)) {
                    (false, _) => &mut seen.by_partner,
                    (true, false) => &mut seen.forced,
                    (true, true) => &mut seen.by_choice,
                } = true;
            } else {
                in_a_row = 0;
            }
        }
        Ok(seen)
    }
}

/// Refuses an answer that Kado's referee accepts but the contest host does not.
fn expect_host_spelling(code: Code, seat: &Seat) -> Result<Code, Fault> {
    if !code.suits_contest_host() {
        let cause = "it answered with capitals or ----, where the contest host takes only lower \
                     case and 0000";
        return Err(Fault::illegal(cause));
    }
    expect_silence(seat).map(|()| code)
}

/// Refuses bytes after an answer.
pub(super) fn expect_silence(seat: &Seat) -> Result<(), Fault> {
    match &seat.unread()[..seat.unread().len().min(40)] {
        [] => Ok(()),
        extra => Err(Fault::illegal(format!(
            "it sent \"{}\" after its answer, which would be read as the next one",
            extra.escape_ascii()
        ))),
    }
}
