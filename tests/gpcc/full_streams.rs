//! Standard output and standard error that nobody reads.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::host::Host;
use crate::process::{Kado, QUICK, command};

/// A stream that nobody reads, with no room left in it, and the end that must be kept open.
fn full_stream() -> (OwnedFd, UnixStream) {
    let (mut writer, unread) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(&[b'.'; 1024]).is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (writer.into(), unread)
}

#[test]
fn a_full_standard_error_holds_up_neither_a_move_nor_the_exit() {
    let (stderr, _unread) = full_stream();
    let mut kado = Kado::spawn(command(&format!("gpcc {QUICK} -vv")).stderr(stderr));
    let mut client = kado.stdio();
    Host { line_end: "\n", ..Host::PLAIN }.play(&mut client);
    client.send("x");
    assert_eq!(kado.exit().0, Some(1));
}

#[test]
fn sigterm_ends_it_even_with_standard_output_full() {
    let (stdout, _unread) = full_stream();
    let mut kado = Kado::spawn(command("gpcc -v").stdout(stdout));
    kado.child.stdin.as_mut().unwrap().write_all(b"0").unwrap();
    kado.await_log("received");
    kill(Pid::from_raw(kado.child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(kado.exit().0, Some(143));
}
