//! What `kado solve` found, as text and as JSON.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use indicatif::HumanCount;
use kado_base::Shard;
use kado_engine::passing_under;
use kado_engine::solver::{Goal, Passing, Proof};
use kado_rules::{Move, Position, codes};
use serde::Serialize;

use super::variant::{self, GameReport};

/// What is to be proven.
#[derive(Clone, Copy)]
pub struct Question {
    pub position: Position,
    pub goal: Goal,
    pub passing: Passing,
    /// The share of the first moves that the side to move has to choose from.
    pub shard: Option<Shard>,
}

pub struct Solution {
    pub question: Question,
    pub proof: Proof,
    /// As much of the best line as is proven.
    pub line: Vec<Move>,
    /// Under `--all`, a proof for each move, best first.
    pub moves: Option<Vec<Proof>>,
    pub nodes: u64,
    pub time: Duration,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    value: Value,
    best: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveReport>>,
    complete: bool,
    #[serde(flatten)]
    game: GameReport,
    passes: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct MoveReport {
    #[serde(rename = "move")]
    mv: Option<String>,
    #[serde(flatten)]
    value: Value,
}

#[derive(Serialize)]
struct Value {
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<i32>,
    outcome: Option<&'static str>,
    lower: i32,
    upper: i32,
}

impl Solution {
    /// Whether everything that was asked for is proven.
    pub fn is_complete(&self) -> bool {
        let end = self.line.iter().fold(self.question.position, |position, &mv| position.after(mv));
        let mut proofs = self.moves.iter().flatten().chain([&self.proof]);
        proofs.all(|proof| proof.settles(self.question.goal))
            && (self.question.goal == Goal::Outcome || end.is_finished())
    }

    pub fn report(&self) -> Report {
        let code = |proof: &Proof| proof.best.as_ref().map(Move::to_string);
        let report_move = |proof| MoveReport { mv: code(proof), value: self.value(proof) };
        Report {
            value: self.value(&self.proof),
            best: code(&self.proof),
            line: self.margin(&self.proof).map(|_| codes(&self.line)),
            moves: self.moves.as_ref().map(|moves| moves.iter().map(report_move).collect()),
            complete: self.is_complete(),
            game: GameReport::new(&self.question.position),
            passes: self.question.passing == Passing::Either,
            shard: self.question.shard,
            nodes: self.nodes,
            seconds: self.time.as_secs_f64(),
        }
    }

    fn margin(&self, proof: &Proof) -> Option<i32> {
        proof.margin().filter(|_| self.question.goal == Goal::Margin)
    }

    fn value(&self, proof: &Proof) -> Value {
        let outcome = proof.outcome().map(|outcome| match outcome {
            Ordering::Greater => "win",
            Ordering::Equal => "draw",
            Ordering::Less => "loss",
        });
        Value { margin: self.margin(proof), outcome, lower: proof.lower, upper: proof.upper }
    }

    /// The outcome, and what is known of the margin unless the outcome is all that was asked.
    fn result(&self, proof: &Proof) -> String {
        match (self.value(proof).outcome, self.question.goal) {
            (Some(outcome), Goal::Outcome) => outcome.into(),
            (outcome, _) => format!("{}, margin {}", outcome.unwrap_or("unproven"), Bounds(proof)),
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Question { position, passing, shard, .. } = &self.question;
        let (side, game) = (position.to_move(), variant::describe(position));
        let passes = match passing {
            Passing::Either => ", passes by choice",
            _ if *passing == passing_under(position.rules()) => "",
            _ => ", but no passes by choice",
        };
        let result = self.result(&self.proof);
        writeln!(f, "result  {result}, for the {side} player ({game}{passes})")?;
        if let Some(shard) = shard {
            writeln!(f, "shard   {shard}: of its share of the first moves only")?;
        }
        match self.proof.best {
            None => writeln!(f, "best    none: the game is over")?,
            Some(best) if self.proof.settles(self.question.goal) => writeln!(f, "best    {best}")?,
            Some(best) => writeln!(f, "so far  {best}, for at least {:+}", self.proof.lower)?,
        }
        if self.margin(&self.proof).is_some() && !self.line.is_empty() {
            writeln!(f, "line    {}", codes(&self.line).join(" "))?;
        }
        for proof in self.moves.iter().flatten() {
            writeln!(f, "  {}  {}", proof.best.unwrap_or(Move::Pass), self.result(proof))?;
        }
        write!(f, "work    {} nodes in {:.3} s", HumanCount(self.nodes), self.time.as_secs_f64())
    }
}

/// A margin, or the range that it lies in.
pub struct Bounds<'a>(pub &'a Proof);

impl fmt::Display for Bounds<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.margin() {
            Some(0) => f.write_str("0"),
            Some(margin) => write!(f, "{margin:+}"),
            None => write!(f, "between {:+} and {:+}", self.0.lower, self.0.upper),
        }
    }
}
