//! `kado analyze --batch`: a position a line in, a JSON line out, in the same order.
//!
//! Each answer is written as soon as those before it are, so a caller may also wait for one
//! before it sends the next.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, bail};
use kado_engine::{Engine, Limits, Options, Stop};
use kado_rules::{Position, Rules, record};
use serde_json::{Value, json};

use super::{Args, to_json};
use crate::commands::study::terminal::read_line;
use crate::common::{cores, output};

/// How far reading may run ahead of writing, in lines for each worker.
const BACKLOG: usize = 64;

type Answer = anyhow::Result<Value>;

struct Job {
    text: String,
    answer: Sender<Answer>,
}

#[derive(Clone, Copy)]
struct Task {
    rules: Option<Rules>,
    top: usize,
    limits: Limits,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let input = open(args.position.path())?;
    let workers = args.thinking.threads.unwrap_or_else(cores);
    let options = Options { threads: 1, ..args.thinking.options()? };
    let task =
        Task { rules: args.position.rules(), top: args.top.get(), limits: args.thinking.limits() };

    // The threads are not joined: the reader may be waiting for input when the output closes.
    let (jobs, queue) = mpsc::channel();
    let queue = Arc::new(Mutex::new(queue));
    for _ in 0..workers {
        let (queue, options) = (queue.clone(), options.clone());
        thread::Builder::new().spawn(move || task.work(options, &queue))?;
    }
    let (order, answers) = mpsc::sync_channel(BACKLOG * workers);
    let reader = thread::Builder::new().spawn(move || read(input, &jobs, &order))?;
    let faults = write(&answers)?;
    reader.join().ok().context("the input's reader failed")??;
    match faults {
        (0, _) => Ok(()),
        (1, first) => bail!(first),
        (count, first) => bail!("{first} (the first of {count} bad lines)"),
    }
}

fn open(path: Option<&Path>) -> anyhow::Result<Box<dyn BufRead + Send>> {
    let source: Box<dyn Read + Send> = match path.filter(|&path| path != "-") {
        Some(path) => {
            Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?)
        }
        None => Box::new(io::stdin()),
    };
    let mut input = BufReader::new(source);
    let head = input.fill_buf().context("cannot read the positions")?;
    let has_bare_returns = head.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n');
    if !head.contains(&0) && !has_bare_returns {
        return Ok(Box::new(input));
    }
    // Such lines can be told apart only after decoding, which takes the whole file.
    let mut bytes = Vec::new();
    input.take(record::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Box::new(Cursor::new(record::decode(&bytes)?.into_owned())))
}

fn read(
    mut input: impl BufRead,
    jobs: &Sender<Job>,
    order: &SyncSender<(u64, Receiver<Answer>)>,
) -> anyhow::Result<()> {
    for number in 1.. {
        let line = read_line(&mut input).with_context(|| format!("line {number}"))?;
        let Some(text) = line else { break };
        let (answer, awaited) = mpsc::channel();
        if !text.starts_with('#')
            && (order.send((number, awaited)).is_err() || jobs.send(Job { text, answer }).is_err())
        {
            break;
        }
    }
    Ok(())
}

/// Gives the number of bad lines, and what was wrong with the first.
fn write(answers: &Receiver<(u64, Receiver<Answer>)>) -> anyhow::Result<(u64, String)> {
    let (mut faults, mut first) = (0, None);
    for (number, answer) in answers {
        let mut value = answer.recv().context("a search failed")?.unwrap_or_else(|error| {
            faults += 1;
            first.get_or_insert_with(|| format!("line {number}: {error}"));
            json!({ "error": error.to_string() })
        });
        value["input_line"] = number.into();
        output::json(&value)?;
    }
    Ok((faults, first.unwrap_or_default()))
}

impl Task {
    fn work(self, options: Options, queue: &Mutex<Receiver<Job>>) -> Option<()> {
        let seed = options.seed;
        let mut engine = Engine::new(options);
        loop {
            let Job { text, answer } = queue.lock().ok()?.recv().ok()?;
            let analysis = self.position(&text).map(|position| {
                // An answer must not depend on which worker gave it, or on the lines before.
                engine.new_game();
                engine.set_seed(seed);
                let found = engine.analyze(&position, self.top, &self.limits, &Stop::new(), |_| {});
                to_json(&position, &found)
            });
            answer.send(analysis).ok()?;
        }
    }

    /// A line is a list of moves, or a whole record in JSON, SGF or columns.
    fn position(self, text: &str) -> anyhow::Result<Position> {
        let game = if text.starts_with(['{', '(']) || text.contains('\t') {
            record::read(text.as_bytes(), self.rules).map_err(|error| error.fault)?.remove(0).game
        } else {
            record::read_moves(text, self.rules.unwrap_or(Rules::Gpcc))?
        };
        Ok(*game.position())
    }
}
