//! What a check found, in words: for each trial, for a program, and for a class.

use std::fmt;
use std::time::Duration;

use crate::fault::Fault;
use crate::link::Message;
use crate::report::Table;
use crate::text::{printable, rounded};

const STDERR_LINES: usize = 8;

/// How one trial went. It displays as a paragraph for the program's author.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) title: &'static str,
    /// A remark on a trial that was passed, or the fault.
    pub(super) outcome: Result<Option<&'static str>, Fault>,
    /// Advice for a failure; it may be empty.
    pub(super) hint: &'static str,
    pub(super) transcript: Vec<Message>,
    pub(super) slowest: Duration,
}

/// All the findings on one program.
#[derive(Clone, Debug)]
pub struct Checkup {
    pub(super) name: String,
    pub(super) findings: Vec<Finding>,
    /// How many trials there are, with those that were left out after too many failures.
    pub(super) trials: usize,
}

impl Finding {
    /// What went wrong and when, on one line.
    pub fn fault(&self) -> Option<String> {
        let fault = self.outcome.as_ref().err()?;
        Some(printable(&format!("{}: {}", self.title, fault.cause)))
    }
}

impl Checkup {
    /// The first thing that went wrong and when, on one line.
    pub fn fault(&self) -> Option<String> {
        self.findings.iter().find_map(Finding::fault)
    }

    /// A row for each program, each after a line end.
    pub fn table(class: &[Self]) -> String {
        let headings = ["#", "Engine", "Result", "Passed", "Slowest", "First failure"];
        let rows = (1..).zip(class).map(|(number, checkup)| checkup.row(number));
        Table([headings.map(str::to_owned).into()].into_iter().chain(rows).collect()).to_string()
    }

    fn row(&self, number: usize) -> Vec<String> {
        let passed = self.findings.iter().filter(|finding| finding.outcome.is_ok()).count();
        let failure = self.findings.iter().find(|finding| finding.outcome.is_err());
        let slowest = self.findings.iter().map(|finding| finding.slowest).max();
        vec![
            number.to_string(),
            printable(&self.name),
            if failure.is_some() { "FAILED" } else { "ok" }.into(),
            format!("{passed}/{}", self.trials),
            slowest.filter(|time| !time.is_zero()).map_or_else(|| "-".into(), rounded),
            failure.map_or("-", |finding| finding.title).into(),
        ]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = match &self.outcome {
            Ok(None) => return write!(f, "ok      {}", self.title),
            Ok(Some(remark)) => return write!(f, "ok      {}; {remark}", self.title),
            Err(fault) => fault,
        };
        write!(f, "FAILED  {}", self.fault().unwrap_or_default())?;
        if !self.hint.is_empty() {
            write!(f, "\n        {}", self.hint)?;
        }
        let stderr: Vec<String> = fault.stderr.lines().map(printable).collect();
        let messages: Vec<String> = self.transcript.iter().map(Message::to_string).collect();
        for (heading, lines) in [
            ("The last messages:", &messages[..]),
            (
                "The end of its standard error:",
                &stderr[stderr.len().saturating_sub(STDERR_LINES)..],
            ),
        ] {
            if !lines.is_empty() {
                write!(f, "\n        {heading}")?;
                lines.iter().try_for_each(|line| write!(f, "\n          {line}"))?;
            }
        }
        Ok(())
    }
}
