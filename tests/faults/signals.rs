//! Every command stops when it is told to, and saves first.

use std::thread;
use std::time::{Duration, Instant};

use crate::process::{Kado, PATIENCE};
use crate::{sh, shell, workplace};

/// Polls `probe` until it finds something.
fn wait_for<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn process_1_stops_on_a_signal() {
    const NAMESPACE: &str = "-Urp --kill-child";
    let folder = workplace();
    if !crate::may_unshare(&folder, NAMESPACE) {
        return;
    }
    let calls = [
        "analyze --no-book --move-time 10m",
        "review game.txt --move-time 10m",
        "play",
        "perft 9",
        "train --out training",
        "tune",
        "book openings",
    ];
    for (call, (signal, number)) in calls.iter().zip([("TERM", 15), ("INT", 2)].iter().cycle()) {
        let outer =
            Kado::spawn(&mut shell(&folder, &format!("exec unshare {NAMESPACE} kado {call}")));
        let id = outer.child.id();
        let watching = format!(
            "for pid in $(grep -lx 'PPid:.{id}' /proc/[0-9]*/status | cut -d/ -f3); do \
             grep -qx signals /proc/$pid/task/*/comm && kill -{signal} $pid && echo sent; done"
        );
        wait_for(|| sh(&folder, &watching).1.contains("sent").then_some(()));
        let (status, log) = outer.exit();
        assert!(status == Some(128 + number) || log.contains("interrupted"), "{call}: {log}");
    }
}

/// SIGHUP is first set to its default, since the tests may themselves run under `nohup`.
#[test]
#[cfg(target_os = "linux")]
fn a_hangup_saves_a_book_unless_it_is_ignored() {
    let folder = workplace();
    let build = "kado book build --out new.book --time 10m --nodes 50 --threads 1";
    let builder =
        Kado::spawn(&mut shell(&folder, &format!("exec env --default-signal=HUP {build}")));
    let id = builder.child.id();
    // Its third thread is the worker, which starts once a signal means "save".
    let hang_up = format!("test $(ls /proc/{id}/task | wc -l) -ge 3 && kill -HUP {id}");
    wait_for(|| (sh(&folder, &hang_up).0 == Some(0)).then_some(()));
    assert!(builder.exit().1.contains("the book is saved"));
    assert_eq!(sh(&folder, "kado book verify new.book").0, Some(0));

    let mut player = Kado::spawn(&mut shell(&folder, "exec nohup kado gtp"));
    let _controller = player.stdio();
    player.await_log("rules");
    sh(&folder, &format!("kill -HUP {0}; kill {0}", player.child.id()));
    assert_eq!(player.exit().0, Some(143));
}
