//! What differs by operating system.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::TcpStream;

/// One of the program's standard streams.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Standard {
    Input,
    Output,
}

/// Waits until `stream`, which the parent process has made non-blocking, may be ready. However the
/// wait ends, the next attempt tells what happened.
#[cfg(unix)]
pub(crate) fn wait_for(stream: Standard) {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    let (stdin, stdout) = (io::stdin(), io::stdout());
    let polled = match stream {
        Standard::Input => PollFd::new(stdin.as_fd(), PollFlags::POLLIN),
        Standard::Output => PollFd::new(stdout.as_fd(), PollFlags::POLLOUT),
    };
    let _ = poll(&mut [polled], PollTimeout::NONE);
}

/// Windows cannot poll a standard stream, so this only pauses before the next attempt.
#[cfg(windows)]
pub(crate) fn wait_for(_stream: Standard) {
    std::thread::sleep(Duration::from_millis(1));
}

/// Makes the system probe a silent peer, and drop one that has vanished: within a minute on Linux,
/// and about two elsewhere.
pub(crate) fn keep_alive(stream: &TcpStream) -> io::Result<()> {
    let socket = SockRef::from(stream);
    let probes = TcpKeepalive::new()
        .with_time(Duration::from_secs(30))
        .with_interval(Duration::from_secs(10));
    socket.set_tcp_keepalive(&probes)?;
    // It covers both unanswered probes and unacknowledged answers.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(Duration::from_mins(1)))?;
    Ok(())
}
