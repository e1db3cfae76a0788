//! A process's descendants and their CPU time, from Linux's `/proc`. Elsewhere both are unknown.

use std::fs;
use std::time::Duration;

use nix::unistd::Pid;

/// The unit of times in `/proc`, which Linux fixes whatever its own timer runs at.
const TICK: Duration = Duration::from_millis(10);

pub(super) fn children(parent: Pid) -> Option<Vec<Pid>> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).ok()?.flatten();
    let lists = threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok());
    let all = lists.reduce(|all, list| all + " " + &list)?;
    Some(all.split_whitespace().filter_map(|pid| pid.parse().ok()).map(Pid::from_raw).collect())
}

/// The user and system time of all the descendants of `root`, living or dead, but not its own.
pub(super) fn cpu_time_below(root: Pid) -> Option<Duration> {
    let mut total = reaped_time(root)?;
    let mut unvisited = children(root)?;
    while let Some(pid) = unvisited.pop() {
        total += own_time(pid).unwrap_or_default() + reaped_time(pid).unwrap_or_default();
        unvisited.extend(children(pid).unwrap_or_default());
    }
    Some(total)
}

#[cfg(target_os = "linux")]
fn own_time(pid: Pid) -> Option<Duration> {
    Some(nix::time::clock_getcpuclockid(pid).ok()?.now().ok()?.into())
}

#[cfg(not(target_os = "linux"))]
fn own_time(_: Pid) -> Option<Duration> {
    None
}

/// The time of the children that `pid` has waited for: fields 16 and 17 of its `stat`.
fn reaped_time(pid: Pid) -> Option<Duration> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // Field 2 is a name in brackets, which may hold anything.
    let from_field_3 = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields = from_field_3.split_whitespace().skip(13).take(2);
    fields.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
}
