//! Runs under the system's limits on open files and memory.

use std::thread;
use std::time::Duration;

use crate::client::Client;
use crate::harness::Scratch;
use crate::serve::listening_address;

const MATCH: &str =
    "./kado match 'bash gtp.sh slow' 'bash gtp.sh slow' --games 16 --concurrency 16";

/// A call that runs `line` after `ulimit` with `limit`.
fn limited(limit: &str, line: &str) -> String {
    format!("bash -c \"ulimit {limit} && exec {line} --out out\"")
}

#[test]
fn a_match_raises_the_limit_on_open_files_or_queues_its_games() {
    for (limit, queues) in [("-Sn 40", false), ("-n 64", true)] {
        let scratch = Scratch::new();
        let output = scratch.run(&limited(limit, MATCH));
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{stderr}");
        assert_eq!(stderr.contains("at most 3 games at once, not 16"), queues, "{stderr}");
        assert_eq!(scratch.games("out").iter().filter(|game| game["end"] == "resign").count(), 16);
    }
    Scratch::new().fails(&limited("-n 24", MATCH), 1, "the limit on open files is 24");
}

#[test]
fn a_server_with_few_open_files_gives_every_client_its_game() {
    for limit in ["-Sn 40", "-n 40"] {
        let scratch = Scratch::new();
        let serve = "./kado serve --listen 0 --opponent 'bash gtp.sh resign' --concurrency 16 \
                     --games 24 --move-time 1m --start-time 1m";
        let mut server = scratch.start(&limited(limit, serve));
        let address = listening_address(&scratch, &mut server);
        thread::scope(|scope| {
            for number in 0..24 {
                let client = move || Client::greet(address, &format!("{number:02}"));
                scope.spawn(move || client().unwrap().play(0, Duration::ZERO).unwrap());
            }
        });
        assert_eq!(server.finish(), Some(0));
        assert_eq!(scratch.games("out").iter().filter(|game| game["end"] == "resign").count(), 24);
    }
}
