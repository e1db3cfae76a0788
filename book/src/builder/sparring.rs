//! Learning from games: the book plays against an opponent, and the positions that come up are
//! searched. So the effort goes to the lines that get played, in proportion to how often they are.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};

use kado_rules::{Placement, Position, Side};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::{Builder, State};
use crate::book::Book;
use crate::draft::Entry;
use crate::key::{Key, Line};
use crate::mirror;
use crate::options::Renew;
use crate::record::Margin;
use crate::searcher::{Opponent, Searcher, SearcherFault};

/// The share of games in which the book moves second. The first mover wins most games as it is.
const SECOND_MOVER_SHARE: f64 = 0.85;
/// The chance that an opponent's move is one of the book's own best, drawn once for each game.
/// Opponents with a book take the main lines deep, and those without make the book broad.
const BOOK_MOVE_CHANCES: [f64; 4] = [0.0, 0.6, 0.85, 0.97];
/// The share of games in which the opponent mirrors whenever it can.
const MIRROR_SHARE: f64 = 0.25;
/// The share of games in which an opponent that moves first opens to its own taste. Left to itself,
/// Kado nearly always opens alike, and it is after a lesser first move that the game is in doubt.
const VARIED_OPENING_SHARE: f64 = 0.75;
/// How many of the book's best first moves such an opponent draws from, by 1 / rank.
const VARIED_OPENINGS: usize = 32;
/// A book move that is worse by this many squares is played e times less often.
const TEMPERATURE: f32 = 0.3;
/// A game ends after this many searches, so that the next starts from the values that they gave.
const SEARCHES_PER_GAME: usize = 4;
/// A position's effort doubles each time that the games through it grow by this factor.
const GAMES_PER_DOUBLING: u32 = 8;
/// Values are backed up again once this many nodes have been searched for each position of the
/// book, which takes about twenty times as long as backing them up.
const NODES_PER_BACK_UP: u64 = 40;

/// What the games of a run share.
#[derive(Debug)]
pub(super) struct Sparring {
    games_left: u64,
    /// The games in progress.
    pub playing: usize,
    /// How many games have passed through each position.
    visits: HashMap<Key, u32>,
    /// The book as it was when its values were last backed up, and the nodes searched since.
    values: (Arc<Book>, u64),
}

impl Sparring {
    pub fn new(games: u64, book: Book) -> Self {
        Self { games_left: games, playing: 0, visits: HashMap::new(), values: (Arc::new(book), 0) }
    }
}

/// How the two sides choose their moves in one game.
struct Players<'a, O> {
    book: Arc<Book>,
    owner: Side,
    opponent: &'a mut O,
    book_move_chance: f64,
    mirrors: bool,
}

/// What one game did.
#[derive(Default)]
struct Trace {
    positions: Vec<Key>,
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
            opponent.new_game(rng);
            let mut players = Players {
                book,
                owner: if rng.random_bool(SECOND_MOVER_SHARE) { Side::Second } else { Side::First },
                opponent,
                book_move_chance: BOOK_MOVE_CHANCES[rng.random_range(0..BOOK_MOVE_CHANCES.len())],
                mirrors: rng.random_bool(MIRROR_SHARE),
            };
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
        let empty_board = book.look_up(&Line::default().position(draft.rules));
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
            for &key in &trace.positions {
                *state.sparring.visits.entry(key).or_default() += 1;
            }
        }
        self.changed.notify_all();
    }

    /// Plays from the empty board, and searches each position that is due. It ends once the book
    /// has an answer to a new move of the opponent's own, since a line beyond that seldom recurs.
    fn play(
        &self,
        players: &mut Players<'_, impl Opponent>,
        searcher: &mut impl Searcher,
        rng: &mut impl Rng,
    ) -> Result<Trace, SearcherFault> {
        let (mut trace, mut line, mut left_book) = (Trace::default(), Line::default(), false);
        loop {
            let position = line.position(players.book.rules());
            if !position.can_place(position.to_move()) || line.plies() > self.options.plies {
                return Ok(trace);
            }
            trace.positions.push(line.key());
            let is_new = !self.state().draft.entries.contains_key(&line.key());
            trace.searches += usize::from(self.search_if_due(&line, searcher)?);

            let state = self.state();
            let entry = state.draft.entries.get(&line.key()).filter(|_| !state.stopped).cloned();
            drop(state);
            let Some(entry) = entry else { return Ok(Trace { was_blocked: true, ..trace }) };
            let is_enough = trace.searches == SEARCHES_PER_GAME || is_new && left_book;
            if is_enough || entry.search.provenance.solved {
                return Ok(trace);
            }
            let Some((placement, is_own)) = players.next_move(&position, &entry, rng) else {
                return Ok(trace);
            };
            (line, left_book) = (line.then(placement), is_own);
        }
    }

    /// Whether the position at the end of `line` was due, and has been searched.
    fn search_if_due(
        &self,
        line: &Line,
        searcher: &mut impl Searcher,
    ) -> Result<bool, SearcherFault> {
        let mut state = self.state();
        let visits = state.sparring.visits.get(&line.key()).copied().unwrap_or(0);
        let effort =
            self.options.effort.saturating_mul(1 << visits.max(1).ilog(GAMES_PER_DOUBLING));
        let is_due = state.draft.entries.get(&line.key()).is_none_or(|entry| {
            let search = entry.search.provenance;
            let is_stale = self.options.is_stale(search) || search.effort < effort;
            let is_renewed = is_stale && self.options.renew != Renew::Nothing;
            !search.solved && (is_renewed || state.draft.has_explored_all_found(entry))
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

impl<O: Opponent> Players<'_, O> {
    /// The next move, and whether it is the opponent's own idea rather than the book's.
    fn next_move(
        &mut self,
        position: &Position,
        entry: &Entry,
        rng: &mut impl Rng,
    ) -> Option<(Placement, bool)> {
        if position.to_move() != self.owner {
            if let Some(copy) = mirror::copying_move(position).filter(|_| self.mirrors) {
                return Some((copy, false));
            }
            if entry.line.plies() == 0
                && rng.random_bool(VARIED_OPENING_SHARE)
                && let Some(opening) = self.varied_opening(position, rng)
            {
                return Some((opening, false));
            }
            if !rng.random_bool(self.book_move_chance) {
                return Some((self.opponent.reply(position)?, true));
            }
        }
        Some((self.book_move(position, entry, rng)?, false))
    }

    fn varied_opening(&self, empty_board: &Position, rng: &mut impl Rng) -> Option<Placement> {
        let edges = self.book.look_up(empty_board)?.edges;
        let ranked: Vec<_> = edges.iter().take(VARIED_OPENINGS).zip(1_u8..).collect();
        let (edge, _) = ranked.choose_weighted(rng, |&(_, rank)| 1.0 / f32::from(rank)).ok()?;
        Some(edge.placement)
    }

    /// One of the best moves, by the backed-up values and the position's latest search. There is
    /// none where the mirror draw is best, since it needs no book.
    fn book_move(
        &self,
        position: &Position,
        entry: &Entry,
        rng: &mut impl Rng,
    ) -> Option<Placement> {
        let record = self.book.look_up(position).unwrap_or_default();
        let mut moves: Vec<(Placement, Margin)> =
            record.explored().map(|edge| (edge.placement, edge.margin)).collect();
        let is_explored = |placement| record.explored().any(|edge| edge.placement == placement);
        moves.extend(entry.search.moves.iter().filter(|found| !is_explored(found.0)));
        let best = moves.iter().map(|&(_, margin)| margin).max()?.squares();
        if mirror::settles_for_draw(position, best) {
            return None;
        }
        let weight = |&(_, margin): &(_, Margin)| ((margin.squares() - best) / TEMPERATURE).exp();
        moves.choose_weighted(rng, weight).ok().map(|&(placement, _)| placement)
    }
}
