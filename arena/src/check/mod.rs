//! `kado check`: finding where a program breaks its protocol.

mod partner;
mod trial;

use std::fmt;
use std::time::Instant;

use kado_rules::Game;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::fault::{Fault, Halt};
use crate::link::{Message, Probe, Transcript};
use crate::referee::Referee;
use crate::seat::{GameSetup, Launcher};
use crate::text::printable;
use crate::{Conditions, Entrant, Error, Protocol, TimeControl};
use partner::Aim;
use trial::{Passes, TRIALS, Trial};

/// After this many failures the rest would mostly repeat them.
const MAX_FAILURES: usize = 3;
const STDERR_LINES: usize = 8;
const PREFIX_HINT: &str = "If it speaks the match protocol, put gpcc: before its command.";
const FLUSH_HINT: &str = "The hello is a bare 0 with no line end. Answer 1 and an id, and flush.";

/// How one trial went. It displays as a paragraph for the program's author.
#[derive(Clone, Debug)]
pub struct Finding {
    title: &'static str,
    outcome: Result<Option<&'static str>, Fault>,
    /// Advice for a failure; it may be empty.
    hint: &'static str,
    transcript: Vec<Message>,
}

/// Takes `entrant` through the trials, and hands each finding to `report` as it is made. The program
/// is held to the clock of `conditions`, and told of the clock `announced`.
pub fn check(
    entrant: &Entrant,
    conditions: &Conditions,
    announced: TimeControl,
    seed: u64,
    mut report: impl FnMut(Finding),
) -> Result<(), Error> {
    let launcher = Launcher::new(entrant, conditions);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let rules = conditions.rules;
    let (mut failures, mut passed_any) = (0, false);
    for trial in TRIALS {
        if trial.aim == Aim::PassByChoice && !rules.allows_pass_by_choice() {
            continue;
        }
        let (transcript, began) = (Transcript::default(), Instant::now());
        let probe = Probe { transcript: transcript.clone(), split: trial.split };
        let setup = GameSetup { rules, clock: announced, seed: rng.next_u32() >> 1 };
        let started = launcher.start(setup, probe);
        let never_starts = started.is_err() && trial.title == TRIALS[0].title;
        let played = started.and_then(|mut seat| {
            let mut referee = Referee::new(Game::new(rules, trial.start), [&launcher.clock(); 2]);
            let greeted = trial::expect_silence(&seat).map_err(Halt::from);
            match greeted.and_then(|()| trial.play(&mut referee, &mut seat, &mut rng)) {
                Ok(passes) => seat.dismiss_and_verify().map(|()| passes),
                Err(Halt::Fault(fault)) => Err(seat.forfeit(fault)),
                Err(Halt::Interrupted) => Err(Halt::Interrupted),
            }
        });
        let outcome = match played {
            Ok(passes) => Ok(remark(trial, passes)),
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::Interrupted) => return Err(Error::Interrupted),
        };
        failures += usize::from(outcome.is_err());
        let (title, hint) = match entrant.protocol {
            Protocol::Gtp if never_starts => ("starting", PREFIX_HINT),
            _ if never_starts => ("starting", FLUSH_HINT),
            // A trial's hint fits only a program that has passed another trial.
            _ => (trial.title, if passed_any { trial.hint() } else { "" }),
        };
        passed_any |= outcome.is_ok();
        report(Finding { title, outcome, hint, transcript: transcript.messages(began) });
        if never_starts || failures == MAX_FAILURES {
            break;
        }
    }
    Ok(())
}

fn remark(trial: Trial, passes: Passes) -> Option<&'static str> {
    match trial.aim {
        _ if passes.by_choice => Some("it passed although it could place, which GPCC forfeits"),
        Aim::Block if !passes.forced => Some("it was never blocked in this game"),
        Aim::BeBlocked if !passes.by_partner => Some("its opponent was never blocked in this game"),
        _ => None,
    }
}

impl Finding {
    /// What went wrong and when, on one line.
    pub fn fault(&self) -> Option<String> {
        let fault = self.outcome.as_ref().err()?;
        Some(printable(&format!("{}: {}", self.title, fault.cause)))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match &self.outcome {
            Ok(None) => return write!(f, "ok      {}", self.title),
            Ok(Some(remark)) => return write!(f, "ok      {}; {remark}", self.title),
            Err(fault) => fault,
        };
        write!(f, "FAILED  {}", self.fault().unwrap_or_default())?;
        if !self.hint.is_empty() {
            write!(f, "\n        {}", self.hint)?;
        }
        let stderr: Vec<String> = fault.stderr.lines().map(printable).collect();
        let messages: Vec<String> = self.transcript.iter().map(Message::to_string).collect();
        for (heading, lines) in [
            ("The last messages:", &messages[..]),
            (
                "The end of its standard error:",
                &stderr[stderr.len().saturating_sub(STDERR_LINES)..],
            ),
        ] {
            if !lines.is_empty() {
                write!(f, "\n        {heading}")?;
                lines.iter().try_for_each(|line| write!(f, "\n          {line}"))?;
            }
        }
        Ok(())
    }
}
