//! `kado web` over real sockets. The page itself is tested in a browser, by `web/tests/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kado"));
        command.args(["web", "--listen", "0"]).args(arguments).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().into() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let head = format!("{line} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n", self.address);
        stream.write_all(format!("{head}{headers}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn post(&self, path: &str, body: &Value) -> TcpStream {
        let body = body.to_string();
        let headers =
            format!("Content-Type: application/json\r\nContent-Length: {}\r\n", body.len());
        self.send(&format!("POST /api/{path}"), &headers, &body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.into())
}

#[test]
fn listens_on_loopback_and_refuses_what_is_foreign_or_large() {
    let server = Server::start(&[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let (status, page) = answer(server.send("GET /", "", ""));
    assert!(status == 200 && page.contains("<title>Kado") && !page.contains("//"));
    assert_eq!(answer(server.send("POST /api/edit", "Origin: http://other.test\r\n", "")).0, 403);
    assert_eq!(answer(server.send("POST /api/open/1", "Content-Length: 5000000\r\n", "")).0, 413);
}

#[test]
fn plays_a_legal_move_and_names_the_rule_that_another_breaks() {
    let server = Server::start(&[]);
    let (_, code) = answer(server.post("move", &json!({ "record": "65u0", "level": 1 })));
    let play = |code: &str| answer(server.post("edit", &json!({ "record": "65u0", "play": code })));
    let game: Value = play(code.trim_matches('"')).1.parse().unwrap();
    assert_eq!(game["frames"].as_array().unwrap().len(), 3);
    let (status, reason) = play("11a0");
    assert!(status == 400 && reason.contains("start cell"), "{reason}");
    assert_eq!(answer(server.post("move", &json!({ "record": "65u0", "level": 10 }))).0, 400);
}

/// Left to run, the searches would hold the only engine for longer than the answer is awaited.
#[test]
fn a_closed_connection_frees_its_engine() {
    let server = Server::start(&["--searches", "1"]);
    let analyze = |millis| {
        server.post("analyze", &json!({ "record": "65u0 a9u0", "top": 1, "millis": millis }))
    };
    for _ in 0..5 {
        let _abandoned = analyze(10_000);
        std::thread::sleep(Duration::from_millis(100));
    }
    let asked = analyze(1);
    asked.set_read_timeout(Some(Duration::from_secs(6))).unwrap();
    assert_eq!(answer(asked).0, 200);
}

#[test]
fn opens_a_game_of_a_file_and_lists_them_all() {
    let server = Server::start(&[]);
    let file = "65u0 a9z0\n65u0 a9u0\n";
    let send = |path| {
        let length = format!("Content-Length: {}\r\n", file.len());
        answer(server.send(&format!("POST /api/{path}"), &length, file))
    };
    let opened: Value = send("open/2").1.parse().unwrap();
    assert_eq!((&opened["count"], &opened["game"]["moves"]), (&json!(2), &json!(["65u0", "a9u0"])));
    let list: Value = send("games").1.parse().unwrap();
    assert!(list["games"][0]["fault"].as_str().unwrap().contains("a9z0"));
    assert_eq!(list["games"][1]["summary"]["plies"], 2);
    assert_eq!(
        ["open/1", "open/3", "open/x", "none"].map(|path| send(path).0),
        [400, 400, 400, 404]
    );
}

#[test]
fn the_page_holds_the_record_of_the_command_line() {
    let server = Server::start(&["--moves", "65u0", "--rules", "icfpt"]);
    let (_, page) = answer(server.send("GET /", "", ""));
    assert!(page.contains("RU[icfpt]") && page.contains(";B[f9,e10,f10,g10,f11]"), "{page}");
}

#[test]
fn a_connection_that_stalls_is_closed() {
    let server = Server::start(&[]);
    let mut idle = TcpStream::connect(&server.address).unwrap();
    idle.write_all(b"GET / HT").unwrap();
    assert_eq!(answer(server.send("GET /", "", "")).0, 200);
    idle.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    idle.read_to_end(&mut Vec::new()).unwrap();
}

/// The server asks for a body, with `100 Continue`, only when it is ready to read it.
#[test]
fn only_a_few_large_uploads_are_read_at_once_and_play_goes_on() {
    let server = Server::start(&[]);
    let headers = "Content-Length: 4000000\r\nExpect: 100-continue\r\n";
    let is_asked = |mut stream: &TcpStream| stream.read(&mut [0; 64]).is_ok_and(|read| read > 0);
    let upload = || server.send("POST /api/open/1", headers, "");
    let mut stalled: Vec<TcpStream> = (0..4).map(|_| upload()).collect();
    assert!(stalled.iter().all(is_asked));
    let waiting = upload();
    assert_eq!(answer(server.post("move", &json!({ "record": "65u0", "level": 1 }))).0, 200);
    waiting.set_nonblocking(true).unwrap();
    assert!(!is_asked(&waiting));
    stalled.pop();
    waiting.set_nonblocking(false).unwrap();
    assert!(is_asked(&waiting));
}
