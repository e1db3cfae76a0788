//! `kado check`: finding where a program breaks its protocol.

mod finding;
mod partner;
mod trial;

use std::time::{Duration, Instant};

use kado_rules::Game;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use finding::{Checkup, Finding};

use crate::fault::{Fault, Halt};
use crate::link::{Probe, Transcript};
use crate::referee::Referee;
use crate::results::End;
use crate::seat::{GameSetup, Launcher, Seat};
use crate::{Conditions, Entrant, Error, Protocol, TimeControl};
use partner::Aim;
use trial::{Passes, TRIALS, Trial};

/// After this many failures the rest would mostly repeat them.
const MAX_FAILURES: usize = 3;
const STARTING: &str = "starting";
const PREFIX_HINT: &str = "If it speaks the match protocol, put gpcc: before its command.";
const HELLO_HINT: &str = "The hello is a bare 0 with no line end. Answer 1 and an id, and flush. \
                          If it is only slow to start, give --start-time.";

/// Takes `entrant` through the trials, and hands each finding to `report` as it is made. The program
/// is held to the clock of `conditions`, and told of the clock `announced`.
pub fn check(
    entrant: &Entrant,
    conditions: &Conditions,
    announced: TimeControl,
    seed: u64,
    mut report: impl FnMut(&Finding),
) -> Result<Checkup, Error> {
    let launcher = Launcher::new(entrant, conditions);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let rules = conditions.rules;
    let applies = |trial: &Trial| trial.aim != Aim::PassByChoice || rules.allows_pass_by_choice();
    let trials: Vec<Trial> = TRIALS.into_iter().filter(applies).collect();
    let (mut findings, mut failures) = (Vec::<Finding>::new(), 0);
    for &trial in &trials {
        let setup = GameSetup { rules, clock: announced, seed: rng.next_u32() >> 1 };
        let mut finding = run(trial, &launcher, setup, &mut rng)?;
        // A trial's hint fits only a program that has passed another trial.
        if finding.title != STARTING && failures == findings.len() {
            finding.hint = "";
        }
        failures += usize::from(finding.outcome.is_err());
        let never_starts = finding.title == STARTING && findings.is_empty();
        report(&finding);
        findings.push(finding);
        if never_starts || failures == MAX_FAILURES {
            break;
        }
    }
    Ok(Checkup { name: entrant.name.clone(), findings, trials: trials.len() })
}

/// Plays one trial with a program that is started for it.
fn run(
    trial: Trial,
    launcher: &Launcher<'_>,
    setup: GameSetup,
    rng: &mut impl Rng,
) -> Result<Finding, Error> {
    let (transcript, began) = (Transcript::default(), Instant::now());
    let probe = Probe { transcript: transcript.clone(), split: trial.split };
    let (mut title, mut hint, mut slowest) = (trial.title, trial.hint(), Duration::ZERO);
    let played = match launcher.start(setup, probe) {
        Ok(seat) => {
            let game = Game::new(setup.rules, trial.start);
            let mut referee = Referee::new(game, [&launcher.clock(); 2]);
            let played = play(trial, &mut referee, seat, rng);
            slowest = referee.clock(trial.side).slowest();
            played
        }
        Err(halt) => {
            (title, hint) = (STARTING, starting_hint(launcher, &halt));
            Err(halt)
        }
    };
    let outcome = match played {
        Ok(passes) => Ok(remark(trial, passes)),
        Err(Halt::Fault(fault)) => Err(fault),
        Err(Halt::Interrupted) => return Err(Error::Interrupted),
    };
    Ok(Finding { title, outcome, hint, transcript: transcript.messages(began), slowest })
}

fn play(
    trial: Trial,
    referee: &mut Referee,
    mut seat: Seat,
    rng: &mut impl Rng,
) -> Result<Passes, Halt> {
    let greeted = trial::expect_silence(&seat).map_err(Halt::from);
    match greeted.and_then(|()| trial.play(referee, &mut seat, rng)) {
        Ok(passes) => seat.dismiss_and_verify().map(|()| passes),
        Err(Halt::Fault(fault)) => Err(seat.forfeit(fault)),
        Err(Halt::Interrupted) => Err(Halt::Interrupted),
    }
}

fn starting_hint(launcher: &Launcher<'_>, halt: &Halt) -> &'static str {
    match (launcher.entrant.protocol, halt) {
        _ if !launcher.seems_runnable() => "",
        (Protocol::Gtp, Halt::Fault(Fault { end: End::Time | End::Crash, .. })) => PREFIX_HINT,
        (Protocol::Gpcc(_), Halt::Fault(Fault { end: End::Time, .. })) => HELLO_HINT,
        _ => "",
    }
}

fn remark(trial: Trial, passes: Passes) -> Option<&'static str> {
    match trial.aim {
        _ if passes.by_choice => Some("it passed although it could place, which GPCC forfeits"),
        Aim::Block if !passes.forced => Some("it was never blocked in this game"),
        Aim::BeBlocked if !passes.by_partner => Some("its opponent was never blocked in this game"),
        _ => None,
    }
}
