//! A command fits its memory, or says at the start that it does not.

use crate::{sh, workplace};

#[test]
fn what_cannot_fit_is_refused_at_the_start() {
    let folder = workplace();
    for call in [
        "book build --out new.book --positions 5 --threads 2 --hash 600",
        "book openings --count 1 --threads 2 --hash 600",
        "analyze --batch --threads 8 --hash 200",
        "web --listen 0 --searches 8 --hash 200",
        "solve game.txt --hash 2000",
    ] {
        let (status, _, log) = sh(&folder, &format!("kado {call} --memory-limit 1024"));
        assert!(status == Some(2) && log.contains("does not fit in the 1024 MiB"), "{call}: {log}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_limit_on_address_space_threads_fit_or_are_refused() {
    let folder = workplace();
    for (mib, call, fits) in [
        (1024, "yes 65u0 | head -16 | kado analyze --batch --threads 8 --nodes 300", true),
        (1024, "kado book build --out a.book --positions 3 --nodes 99 --threads 8", true),
        (1024, "kado book build --out b.book --positions 3 --threads 2 --hash 600", false),
        (256, "echo genmove b | kado gtp --no-book --nodes 3000 --threads 16", true),
        (256, "echo genmove b | kado gtp --threads 64", false),
    ] {
        let (status, _, log) = sh(&folder, &format!("ulimit -v {}; {call}", mib << 10));
        assert_eq!(status, Some(if fits { 0 } else { 2 }), "{call}: {log}");
        assert!(log.contains("ulimit -v") != fits && !log.contains("panic"), "{call}: {log}");
    }
}
