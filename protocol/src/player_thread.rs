//! The player's thread, and the guarantee that a legal move comes back from it in time.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use kado_rules::{Cell, Move, Position, Rules};
use tokio::sync::oneshot;
use tokio::time::{timeout, timeout_at};

use crate::{Allowance, Candidate, Player, Study, Task};

/// How long a player that is told to stop may take to return.
const STOP_TIME: Duration = Duration::from_millis(100);
/// Searches recurse, with move lists on the stack. This is what a main thread gets.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce(&mut dyn Player) + Send>;

/// Runs a player's calls in order. Each new call stops the one before it.
pub(crate) struct PlayerThread {
    jobs: mpsc::Sender<Job>,
    latest: Task,
}

impl PlayerThread {
    pub fn spawn(mut player: impl Player) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::Builder::new().name("player".into()).stack_size(STACK_BYTES).spawn(move || {
            for job in queue {
                if panic::catch_unwind(AssertUnwindSafe(|| job(&mut player))).is_err() {
                    // A second panic leaves the player as it is, and the thread alive.
                    let _ = panic::catch_unwind(AssertUnwindSafe(|| player.new_game()));
                }
            }
        })?;
        Ok(Self { jobs, latest: Task::default() })
    }

    /// Starts `call`. The receiver gets its result, or an error if it panics.
    pub fn start<T: Send + 'static>(
        &mut self,
        call: impl FnOnce(&mut dyn Player, &Task) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        std::mem::take(&mut self.latest).stop();
        let (task, (result, receiver)) = (self.latest.clone(), oneshot::channel());
        // Either end may be gone: the receiver then says so, or nobody wants the result.
        let _ = self.jobs.send(Box::new(move |player| drop(result.send(call(player, &task)))));
        receiver
    }

    /// Waits for `result`, and from the moment that `hurry` is ready, only a little longer.
    async fn finish<T>(&self, mut result: oneshot::Receiver<T>, hurry: impl Future) -> Option<T> {
        tokio::select! {
            biased;
            result = &mut result => result.ok(),
            _ = hurry => {
                self.stop();
                timeout(STOP_TIME, result).await.ok()?.ok()
            }
        }
    }

    /// Ends the call in progress, such as pondering.
    pub fn stop(&self) {
        self.latest.stop();
    }

    /// Starts [`Player::new_game`]. The caller need not wait for it.
    pub fn new_game(&mut self) -> oneshot::Receiver<()> {
        self.start(|player, _| player.new_game())
    }

    pub fn set_seed(&mut self, seed: u64) {
        drop(self.start(move |player, _| player.set_seed(seed)));
    }

    pub fn use_book(&mut self, is_on: bool) {
        drop(self.start(move |player, _| player.use_book(is_on)));
    }

    /// Ends the call in progress, and ponders unless the game is finished.
    pub fn ponder(&mut self, position: Position) {
        if position.is_finished() {
            self.stop();
        } else {
            drop(self.start(move |player, task| player.ponder(&position, task)));
        }
    }

    /// A legal move within the allowance, whatever the player does.
    pub async fn choose(
        &mut self,
        position: Position,
        allowance: Allowance,
        hurry: impl Future,
    ) -> Candidate {
        let result = self.start(move |player, task| player.choose(&position, &allowance, task));
        let result = self.finish(result, hurry);
        let chosen = match allowance.cutoff() {
            Some(cutoff) => timeout_at(cutoff.into(), result).await.ok().flatten(),
            None => result.await,
        };
        self.stop();
        let fault = match chosen {
            Some(chosen) if is_playable(&position, chosen.mv) => return chosen,
            Some(chosen) => format!("chose the illegal move {}", chosen.mv),
            None => "gave no move in time".to_owned(),
        };
        let proposal = self.latest.proposal().filter(|&mv| is_playable(&position, mv));
        let mv = proposal.unwrap_or_else(|| stopgap(&position));
        let kind = if proposal.is_some() { "its best so far" } else { "a stopgap" };
        tracing::warn!("the player {fault}: answering {mv}, {kind}");
        Candidate::unrated(mv)
    }

    /// The result of `call`, or `None` if the player fails.
    pub async fn ask<T: Send + 'static>(
        &mut self,
        call: impl FnOnce(&mut dyn Player, &Task) -> T + Send + 'static,
        hurry: impl Future,
    ) -> Option<T> {
        let result = self.start(call);
        self.finish(result, hurry).await
    }

    /// What the call in progress has found so far.
    pub fn reported(&self) -> Option<Study> {
        self.latest.reported()
    }
}

impl Drop for PlayerThread {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Whether `mv` is legal. A pass by choice counts only under `icfpt`: GPCC has ruled it a forfeit.
fn is_playable(position: &Position, mv: Move) -> bool {
    match mv {
        Move::Pass if !position.can_place(position.to_move()) => true,
        Move::Pass if position.rules() != Rules::Icfpt => false,
        _ => position.check(mv).is_ok(),
    }
}

/// A fair move that takes microseconds to find: the largest piece, nearest the centre.
fn stopgap(position: &Position) -> Move {
    let from_centre = |cell: Cell| (2 * cell.x()).abs_diff(15) + (2 * cell.y()).abs_diff(15);
    let best = position.placements().iter().max_by_key(|placement| {
        (placement.piece().size(), std::cmp::Reverse(from_centre(placement.anchor())))
    });
    best.into()
}
