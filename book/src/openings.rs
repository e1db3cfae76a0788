//! Openings for tournaments: plausible, distinct up to symmetry, and balanced.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use kado_rules::{Placement, Position, Rules, Start};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::key::Signature;
use crate::searcher::{SearchResult, Searcher};

/// At first each move is one of this many of the policy's favourites. The choice widens only as
/// the openings that it allows run out, so they are as plausible as their number permits.
const NARROWEST: usize = 8;
/// Most openings are lopsided, and short searches turn those away. Each has a fraction of the nodes,
/// and allows some squares more than the final limit, being less sure.
const SCREENS: [(u64, f32); 4] = [(512, 1.75), (64, 1.25), (8, 0.75), (1, 0.0)];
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
        let found = keep_balanced(balance, &fresh, balance.count - openings.len(), searchers);
        barren = if found.is_empty() { barren + 1 } else { 0 };
        width += usize::from(found.is_empty() || fresh.len() < BATCH * 2 / 3);
        openings.extend(found);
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

/// The first `wanted` of `openings` that are balanced, or all if there are fewer.
fn keep_balanced<S: Searcher + Send>(
    balance: Balance,
    openings: &[Opening],
    wanted: usize,
    searchers: &mut [S],
) -> Vec<Vec<Placement>> {
    // Threads take the openings in order, so none before the last that is found goes unjudged.
    let (next, found) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let judge = |searcher: &mut S| {
        let mut even = Vec::new();
        while found.load(Relaxed) < wanted {
            let index = next.fetch_add(1, Relaxed);
            let Some((_, end)) = openings.get(index) else { break };
            if is_balanced(balance, end, searcher) {
                even.push(index);
                found.fetch_add(1, Relaxed);
            }
        }
        even
    };
    let mut even: Vec<usize> = thread::scope(|scope| {
        let judges: Vec<_> = searchers.iter_mut().map(|it| scope.spawn(|| judge(it))).collect();
        judges.into_iter().flat_map(|judge| judge.join().expect("a searcher panicked")).collect()
    });
    even.sort_unstable();
    even.into_iter().take(wanted).map(|index| openings[index].0.clone()).collect()
}

fn is_balanced(balance: Balance, position: &Position, searcher: &mut impl Searcher) -> bool {
    SCREENS.into_iter().all(|(fraction, slack)| {
        let margin = match searcher.search(position, &[], 1, balance.nodes.div_ceil(fraction)) {
            Some(SearchResult::Estimated(moves)) => moves.first().map(|best| best.1),
            Some(SearchResult::Solved(_, margin)) => Some(margin as f32),
            None => None,
        };
        margin.is_some_and(|margin| margin.abs() <= balance.margin + slack)
    })
}
