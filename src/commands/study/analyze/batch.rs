//! `kado analyze --batch`: a position a line in, a JSON line out, in the same order.
//!
//! Each answer is written as soon as those before it are, so a caller may also wait for one
//! before it sends the next.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, bail};
use kado_engine::{Engine, Limits, Stop};
use kado_rules::{Position, Rules, record};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::{Value, json};

use super::{Args, to_json};
use crate::commands::study::terminal::read_line;
use crate::common::thinking::ThinkingArgs;
use crate::common::{cores, output};

/// How far reading may run ahead of writing, in lines for each worker.
const BACKLOG: usize = 64;

type Answer = anyhow::Result<Value>;

/// What is asked about every line.
struct Task {
    rules: Option<Rules>,
    top: usize,
    limits: Limits,
    seed: u64,
    /// One for each thread of the pool.
    engines: Vec<Mutex<Engine>>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let input = open(args.position.path())?;
    let workers = args.thinking.threads.unwrap_or_else(cores);
    let options = ThinkingArgs { threads: None, ..args.thinking.clone() }.options_for(workers)?;
    let (rules, limits) = (args.position.rules(), args.thinking.limits());
    let engines = (0..workers).map(|_| Mutex::new(Engine::new(options.clone()))).collect();
    let pool = ThreadPoolBuilder::new().num_threads(workers).build()?;
    let task = Task { rules, top: args.top.get(), limits, seed: options.seed, engines };

    // The reader is joined only after the output is complete, since it may be waiting for input
    // when the output closes.
    let (order, answers) = mpsc::sync_channel(BACKLOG * workers);
    let reader =
        thread::Builder::new().spawn(move || read(input, &pool, &Arc::new(task), &order))?;
    let faults = write(&answers)?;
    if output::is_closed() {
        return Ok(());
    }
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
    pool: &ThreadPool,
    task: &Arc<Task>,
    order: &SyncSender<(u64, Receiver<Answer>)>,
) -> anyhow::Result<()> {
    for number in 1.. {
        let line = read_line(&mut input).with_context(|| format!("line {number}"))?;
        let Some(text) = line else { break };
        if text.starts_with('#') {
            continue;
        }
        let (answer, awaited) = mpsc::channel();
        if order.send((number, awaited)).is_err() {
            break;
        }
        let task = Arc::clone(task);
        pool.spawn_fifo(move || drop(answer.send(task.answer(&text))));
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
        if output::is_closed() {
            break;
        }
    }
    Ok((faults, first.unwrap_or_default()))
}

impl Task {
    fn answer(&self, text: &str) -> Answer {
        let position = self.position(text)?;
        let engine = &self.engines[rayon::current_thread_index().unwrap_or(0)];
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        // An answer must not depend on which worker gave it, or on the lines before.
        engine.new_game();
        engine.set_seed(self.seed);
        let analysis = engine.analyze(&position, self.top, &self.limits, &Stop::new(), |_| {});
        Ok(to_json(&position, &analysis))
    }

    /// A line is a list of moves, or a whole record in JSON, SGF or columns.
    fn position(&self, text: &str) -> anyhow::Result<Position> {
        let game = if text.starts_with(['{', '(']) || text.contains('\t') {
            record::read(text.as_bytes(), self.rules).map_err(|error| error.fault)?.remove(0).game
        } else {
            record::read_moves(text, self.rules.unwrap_or(Rules::Gpcc))?
        };
        Ok(*game.position())
    }
}
