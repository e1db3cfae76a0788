//! What goes on beside a solve: progress, checkpoints and signals.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use indicatif::{HumanCount, ProgressBar};
use kado_engine::Stop;
use kado_engine::solver::Watch;
use tokio::sync::oneshot;

use super::checkpoint::Checkpoint;
use super::solution::Bounds;
use crate::common::output::note;
use crate::common::signals;

const TICK: Duration = Duration::from_millis(250);
/// Checkpoints, and progress lines in a log, come after this long and then ever less often.
const FIRST_REPORT: Duration = Duration::from_secs(1);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// The nodes of the solves that are over, and the task in hand if it is not the position itself.
#[derive(Default)]
pub struct Tally(Mutex<(u64, Option<String>)>);

impl Tally {
    fn lock(&self) -> MutexGuard<'_, (u64, Option<String>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn advance(&self, nodes: u64, next_task: String) {
        let mut tally = self.lock();
        *tally = (tally.0 + nodes, Some(next_task));
    }

    pub fn nodes(&self) -> u64 {
        self.lock().0
    }
}

pub struct Monitor<'a> {
    pub watch: Watch,
    pub tally: &'a Tally,
    pub checkpoint: Option<&'a Checkpoint>,
    pub started: Instant,
}

impl Monitor<'_> {
    /// Runs `work` on a thread of its own, and throws `stop` on Ctrl-C or SIGTERM.
    pub fn attend<T: Send>(
        &self,
        stop: &Stop,
        work: impl FnOnce() -> T + Send,
    ) -> anyhow::Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let stop = stop.clone();
        signals::on_stop(move || stop.stop())?;
        let (working, done) = oneshot::channel::<()>();
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _working = working;
                work()
            })?;
            let spinner = ProgressBar::new_spinner();
            runtime.block_on(async {
                tokio::select! {
                    _ = done => {}
                    () = self.report_forever(&spinner) => {}
                }
            });
            spinner.finish_and_clear();
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    }

    async fn report_forever(&self, spinner: &ProgressBar) {
        let mut next_report = FIRST_REPORT;
        loop {
            tokio::time::sleep(TICK).await;
            let elapsed = self.started.elapsed();
            spinner.set_message(self.progress(elapsed));
            spinner.tick();
            if elapsed < next_report {
                continue;
            }
            next_report = elapsed + elapsed.min(LONGEST_SILENCE);
            if spinner.is_hidden() {
                note(spinner.message());
            }
            // A full disk may have room again next time, and is no reason to lose the solve.
            if let Some(Err(error)) = self.checkpoint.map(Checkpoint::save) {
                spinner.suspend(|| note(format_args!("{error:#}")));
            }
        }
    }

    fn progress(&self, elapsed: Duration) -> String {
        let (earlier, task) = self.tally.lock().clone();
        let proof = self.watch.proof();
        let task = task
            .map_or_else(|| format!("margin {}", Bounds(&proof)), |task| format!("solving {task}"));
        let time = humantime::format_duration(Duration::from_secs(elapsed.as_secs()));
        format!("{time}, {} nodes: {task}", HumanCount(earlier + proof.nodes))
    }
}
