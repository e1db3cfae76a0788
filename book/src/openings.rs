//! Openings for tournaments: plausible, distinct up to symmetry, and balanced.

use std::collections::HashSet;
use std::thread;

use kado_rules::{Placement, Position, Rules, Start};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::key::Signature;
use crate::searcher::{SearchResult, Searcher};

/// At first each move is one of this many of the policy's favourites. The choice widens only as
/// the openings that it allows run out, so they are as plausible as their number permits.
const NARROWEST: usize = 8;
/// A first search, with this fraction of the nodes, turns away the openings that are lopsided.
const SCREENING_SHARE: u64 = 8;
/// How many squares more than the final limit the first search allows, being less sure.
const SCREENING_SLACK: f32 = 0.75;
/// How many openings are drawn before any is judged. It is the same for any number of threads, so
/// the result is too.
const BATCH: usize = 256;
/// After this many batches in a row without a find, no more are expected.
const PATIENCE: usize = 16;

/// Which openings are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// The rules that they are searched under.
    pub rules: Rules,
    /// How many.
    pub count: usize,
    /// The length of each.
    pub plies: usize,
    /// The nodes of the search that decides on each.
    pub nodes: u64,
    /// The most squares by which either side may be ahead.
    pub margin: f32,
}

/// Why there are not as many openings as wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found only {found} balanced openings of the {wanted} wanted")]
pub struct OpeningsError {
    found: usize,
    wanted: usize,
}

/// Draws openings that start on `55` until enough are balanced, with a thread for each searcher.
/// `on_progress` hears how many there are so far.
///
/// # Panics
///
/// If there is no searcher, or one panics.
pub fn balanced_openings<S: Searcher + Send>(
    balance: Balance,
    searchers: &mut [S],
    rng: &mut impl Rng,
    mut on_progress: impl FnMut(usize),
) -> Result<Vec<Vec<Placement>>, OpeningsError> {
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    let (mut width, mut barren) = (NARROWEST, 0);
    while openings.len() < balance.count {
        if barren == PATIENCE {
            return Err(OpeningsError { found: openings.len(), wanted: balance.count });
        }
        let drawn = (0..BATCH).filter_map(|_| draw(balance, width, &mut searchers[0], rng));
        let fresh: Vec<_> =
            drawn.filter(|(line, _)| seen.insert(Signature::of_line(line).key())).collect();
        let found = keep_balanced(balance, &fresh, searchers);
        barren = if found.is_empty() { barren + 1 } else { 0 };
        width += usize::from(found.is_empty() || fresh.len() < BATCH * 2 / 3);
        openings.extend(found);
        openings.truncate(balance.count);
        on_progress(openings.len());
    }
    // Any part of the list is then a fair sample of it.
    openings.shuffle(rng);
    Ok(openings)
}

type Opening = (Vec<Placement>, Position);

/// A line of moves from the policy's best `width`, unless it leaves a side blocked.
fn draw(
    balance: Balance,
    width: usize,
    searcher: &mut impl Searcher,
    rng: &mut impl Rng,
) -> Option<Opening> {
    let mut position = Position::new(balance.rules, Start::TopLeft);
    let mut line = Vec::new();
    while position.can_place(position.to_move()) {
        if line.len() == balance.plies {
            return Some((line, position));
        }
        let mut policy = searcher.policy(&position);
        policy.truncate(width);
        let &(placement, _) = policy.choose(rng)?;
        line.push(placement);
        position = position.after(placement.into());
    }
    None
}

fn keep_balanced<S: Searcher + Send>(
    balance: Balance,
    openings: &[Opening],
    searchers: &mut [S],
) -> Vec<Vec<Placement>> {
    let shares = openings.chunks(openings.len().div_ceil(searchers.len()).max(1));
    thread::scope(|scope| {
        let judges = shares.zip(searchers).map(|(share, searcher)| {
            scope.spawn(move || {
                let even = share.iter().filter(|(_, end)| is_balanced(balance, end, searcher));
                even.map(|(line, _)| line.clone()).collect::<Vec<_>>()
            })
        });
        let judges: Vec<_> = judges.collect();
        judges.into_iter().flat_map(|judge| judge.join().expect("a searcher panicked")).collect()
    })
}

fn is_balanced(balance: Balance, position: &Position, searcher: &mut impl Searcher) -> bool {
    let mut within = |limit: f32, nodes| match searcher.search(position, &[], 1, nodes) {
        Some(SearchResult::Estimated(moves)) => {
            moves.first().is_some_and(|best| best.1.abs() <= limit)
        }
        Some(SearchResult::Solved(_, margin)) => margin.abs() as f32 <= limit,
        None => false,
    };
    within(balance.margin + SCREENING_SLACK, balance.nodes.div_ceil(SCREENING_SHARE))
        && within(balance.margin, balance.nodes)
}
