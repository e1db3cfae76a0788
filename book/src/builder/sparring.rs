//! Learning from games: the book plays against an opponent, and the positions that come up are
//! searched. So the effort goes to the lines that get played, in proportion to how often they are.

use std::sync::{Arc, PoisonError};

use kado_rules::Placement;
use rand::Rng;

use super::players::{Players, Source};
use super::{Builder, State};
use crate::book::Book;
use crate::draft::Entry;
use crate::key::{Key, Line};
use crate::options::Renew;
use crate::record::Margin;
use crate::searcher::{Opponent, Searcher, SearcherFault};

/// A game ends after this many searches, so that the next starts from the values that they gave.
const SEARCHES_PER_GAME: usize = 4;
/// A position's effort grows fourfold when the games that have come to it reach each of these.
const MILESTONES: [u32; 3] = [3, 24, 400];
/// Once its found moves are all explored, a position is searched for more, unless they were this far
/// behind its best.
const HOPELESS: i32 = Margin::SQUARE as i32;
/// Values are backed up again once this many nodes have been searched for each position of the
/// book, which takes about twenty times as long as backing them up.
const NODES_PER_BACK_UP: u64 = 40;

/// What the games of a run share.
#[derive(Debug)]
pub(super) struct Sparring {
    games_left: u64,
    /// The games in progress.
    pub playing: usize,
    /// The book as it was when its values were last backed up, and the nodes searched since.
    values: (Arc<Book>, u64),
}

impl Sparring {
    pub fn new(games: u64, book: Book) -> Self {
        Self { games_left: games, playing: 0, values: (Arc::new(book), 0) }
    }
}

/// What one game did.
#[derive(Default)]
struct Trace {
    /// Each position, with the filed move that the opponent thought of there.
    steps: Vec<(Key, Option<Placement>)>,
    searches: usize,
    /// It ran into a new position that another thread is searching.
    was_blocked: bool,
}

impl Builder {
    /// Plays this thread's part of the sparring games, until they are used up, [`Builder::stop`] is
    /// called or a searcher is interrupted. The thread then goes on with [`Builder::work`].
    pub fn spar(
        &self,
        searcher: &mut impl Searcher,
        opponent: &mut impl Opponent,
        rng: &mut impl Rng,
    ) -> Result<(), SearcherFault> {
        while let Some(book) = self.begin_game() {
            let mut players = Players::new(book, opponent, rng);
            let trace = self.play(&mut players, searcher, rng).inspect_err(|_| self.stop())?;
            self.end_game(&trace);
        }
        Ok(())
    }

    /// The book to play the next game from, if a game is left.
    fn begin_game(&self) -> Option<Arc<Book>> {
        let no_line_is_free = |state: &mut State| {
            !state.stopped && state.draft.entries.is_empty() && !state.busy.is_empty()
        };
        let state = self.changed.wait_while(self.state(), no_line_is_free);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        if state.stopped {
            return None;
        }
        state.sparring.games_left = state.sparring.games_left.checked_sub(1)?;
        state.sparring.playing += 1;
        if state.sparring.values.1 <= NODES_PER_BACK_UP * state.draft.entries.len() as u64 {
            return Some(Arc::clone(&state.sparring.values.0));
        }
        state.sparring.values.1 = 0;
        let draft = state.draft.clone();
        drop(state);

        let book = Arc::new(Book::from_draft(&draft));
        let empty_board = book.filed(&Line::default());
        let mut state = self.state();
        state.sparring.values.0 = Arc::clone(&book);
        state.progress.margin = empty_board.map(|record| record.margin().squares());
        Some(book)
    }

    /// A game that was blocked before it searched anything does not count, and is played again.
    fn end_game(&self, trace: &Trace) {
        let mut state = self.state();
        state.sparring.playing -= 1;
        if trace.was_blocked && trace.searches == 0 {
            state.sparring.games_left += 1;
        } else {
            state.progress.games += 1;
            for &(key, reply) in &trace.steps {
                state.draft.count_game(key, reply);
            }
        }
        self.changed.notify_all();
    }

    /// Plays from the empty board, and searches each position that is due. It ends at a position
    /// that few games have come to, since a line beyond that seldom recurs.
    fn play(
        &self,
        players: &mut Players<'_, impl Opponent>,
        searcher: &mut impl Searcher,
        rng: &mut impl Rng,
    ) -> Result<Trace, SearcherFault> {
        let (mut trace, mut line, mut source) = (Trace::default(), Line::default(), Source::Habit);
        loop {
            let position = line.position(players.book.rules());
            if !position.can_place(position.to_move()) || line.plies() > self.options.plies {
                return Ok(trace);
            }
            let searched = self.search_if_due(&line, source, &players.book, searcher)?;
            trace.searches += usize::from(searched);

            let state = self.state();
            let entry = state.draft.entries.get(&line.key()).filter(|_| !state.stopped).cloned();
            drop(state);
            let Some(entry) = entry else { return Ok(Trace { was_blocked: true, ..trace }) };
            let is_rare = line.plies() > 0 && milestones(Some(&entry)) == 0;
            let ends =
                is_rare || trace.searches == SEARCHES_PER_GAME || entry.search.provenance.solved;
            let next = if ends { None } else { players.next_move(&position, &entry, rng) };
            let reply = next.filter(|&(_, source)| source == Source::Opponent);
            trace.steps.push((line.key(), reply.map(|reply| line.signature().file(reply.0))));
            let Some(next) = next else { return Ok(trace) };
            (line, source) = (line.then(next.0), next.1);
        }
    }

    /// Whether the position at the end of `line` was due, and has been searched. Its last move came
    /// from `source`.
    fn search_if_due(
        &self,
        line: &Line,
        source: Source,
        book: &Book,
        searcher: &mut impl Searcher,
    ) -> Result<bool, SearcherFault> {
        let mut state = self.state();
        let entry = state.draft.entries.get(&line.key());
        // The value of a book move decides what is played, so it must not come from a short search.
        let milestones = milestones(entry).max(usize::from(source == Source::Book));
        let effort = self.options.effort.saturating_mul(1 << (2 * milestones));
        let is_due = entry.is_none_or(|entry| {
            let search = entry.search.provenance;
            let is_stale = self.options.is_stale(search) || search.effort < effort;
            let is_renewed = is_stale && self.options.renew != Renew::Nothing;
            let lacks_moves =
                || state.draft.has_explored_all_found(entry) && !found_hopeless_move(entry, book);
            !search.solved && (is_renewed || lacks_moves())
        });
        if !is_due || state.stopped || !state.busy.insert(line.key()) {
            return Ok(false);
        }
        let task = self.task(&state.draft, line.clone(), effort);
        drop(state);

        let Some(search) = task.run(searcher)? else {
            self.stop();
            return Ok(false);
        };
        self.state().sparring.values.1 += u64::from(search.provenance.effort);
        self.file(task.line, search);
        Ok(true)
    }
}

/// How many of the [`MILESTONES`] a position has reached, with the game that has just come to it.
fn milestones(entry: Option<&Entry>) -> usize {
    let games = entry.map_or(0, |entry| entry.experience.games).saturating_add(1);
    MILESTONES.partition_point(|&milestone| milestone <= games)
}

/// Whether the latest search of `entry` got as far as a hopeless move, so that all others are worse.
/// No first move is, since opponents open to their own taste.
fn found_hopeless_move(entry: &Entry, book: &Book) -> bool {
    book.filed(&entry.line).filter(|_| entry.line.plies() > 0).is_some_and(|record| {
        entry.search.moves.iter().any(|(_, margin)| margin.loss(record.margin()) > HOPELESS)
    })
}
