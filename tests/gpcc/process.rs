//! A running `kado`, and the other end of its connection. The GTP tests use this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// How long anything prompt may take on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(20);
/// A search that outlasts [`PATIENCE`] unless it is interrupted.
pub const ENDLESS: &str = "--no-book --move-time 10m";
/// A search that takes no time.
pub const QUICK: &str = "--nodes 50 --hash 1";

/// The program with these arguments, and no settings from the tests' own environment.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kado"));
    command.args(arguments.split_whitespace()).env_clear();
    // Windows opens no socket without it.
    command.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A child process that does not outlive its test.
pub struct Kado {
    pub child: Child,
    log: Receiver<String>,
}

impl Kado {
    pub fn start(arguments: &str) -> Self {
        Self::spawn(&mut command(arguments))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (lines, log) = mpsc::channel();
        if let Some(stderr) = child.stderr.take() {
            let read = BufReader::new(stderr).lines().map_while(Result::ok);
            thread::spawn(move || read.for_each(|line| drop(lines.send(line))));
        }
        Self { child, log }
    }

    /// Starts a listener on a free port, and gives its address.
    pub fn listen(arguments: &str) -> (Self, String) {
        let kado = Self::start(&format!("{arguments} --listen 0"));
        let address = kado.await_log("listening on ");
        (kado, address)
    }

    /// The rest of the next line of the log that has `text` in it.
    pub fn await_log(&self, text: &str) -> String {
        loop {
            let line = self.log.recv_timeout(PATIENCE).expect(text);
            if let Some((_, rest)) = line.split_once(text) {
                return rest.to_owned();
            }
        }
    }

    pub fn stdio(&mut self) -> Peer {
        Peer::new(self.child.stdout.take().unwrap(), self.child.stdin.take().unwrap())
    }

    /// The exit status, and the rest of the log.
    pub fn exit(mut self) -> (Option<i32>, String) {
        let began = Instant::now();
        let status = loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                break status;
            }
            assert!(began.elapsed() < PATIENCE, "kado did not exit");
            thread::sleep(Duration::from_millis(2));
        };
        (status.code(), self.log.iter().collect::<Vec<_>>().join("\n"))
    }
}

impl Drop for Kado {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Gives `input` and its end, and returns the exit status, the output and the log.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    let mut kado = Kado::spawn(command);
    let mut peer = kado.stdio();
    // It may exit before it has read everything.
    let _ = peer.writer.write_all(input.as_ref());
    let output = peer.finish();
    let (status, log) = kado.exit();
    (status, output, log)
}

/// The host's or controller's end. No read waits longer than [`PATIENCE`].
pub struct Peer {
    bytes: Receiver<u8>,
    writer: Box<dyn Write>,
}

impl Peer {
    fn new(reader: impl Read + Send + 'static, writer: impl Write + 'static) -> Self {
        let (sender, bytes) = mpsc::channel();
        let mut read = BufReader::new(reader).bytes().map_while(Result::ok);
        thread::spawn(move || read.try_for_each(|byte| sender.send(byte)));
        Self { bytes, writer: Box::new(writer) }
    }

    pub fn over(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        Self::new(stream.try_clone().unwrap(), Closing(stream))
    }

    pub fn connect(address: &str) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub fn send(&mut self, text: &str) {
        self.writer.write_all(text.as_bytes()).unwrap();
    }

    /// Reads until the text so far `is_whole`.
    pub fn read(&mut self, is_whole: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        while !is_whole(&text) {
            let byte = self.bytes.recv_timeout(PATIENCE);
            text.push(byte.unwrap_or_else(|error| panic!("{error} after {text:?}")).into());
        }
        text
    }

    /// Stops sending, and reads to the end.
    pub fn finish(self) -> String {
        drop(self.writer);
        let rest = std::iter::from_fn(|| self.bytes.recv_timeout(PATIENCE).ok());
        String::from_utf8(rest.collect()).unwrap()
    }
}

/// Ends the sending half when it is dropped, although the reading thread still holds the socket.
struct Closing(TcpStream);

impl Write for Closing {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Closing {
    fn drop(&mut self) {
        let _ = self.0.shutdown(std::net::Shutdown::Write);
    }
}
