//! How the book and its sparring partner choose their moves in one game.

use std::sync::Arc;

use kado_rules::{Placement, Position, Side};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::book::Book;
use crate::draft::Entry;
use crate::key::Line;
use crate::mirror;
use crate::record::Margin;
use crate::searcher::Opponent;

/// The share of games in which the book moves second. The first mover wins most games as it is.
const SECOND_MOVER_SHARE: f64 = 0.85;
/// The chance that an opponent's move is one of the book's own best, drawn once for each game.
/// Opponents with a book take the main lines deep, and those without make the book broad.
const BOOK_MOVE_CHANCES: [f64; 5] = [0.0, 0.0, 0.3, 0.6, 0.9];
/// The share of games in which the opponent mirrors whenever it can.
const MIRROR_SHARE: f64 = 0.15;
/// The share of games in which an opponent that moves first opens to its own taste. Left to itself,
/// Kado nearly always opens alike, and it is after a lesser first move that the game is in doubt.
const VARIED_OPENING_SHARE: f64 = 0.85;
/// How many of the book's best first moves such an opponent draws from, by 1 / (rank + 2).
const VARIED_OPENINGS: usize = 48;
/// A book move that is worse by this many squares is played e times less often.
const TEMPERATURE: f32 = 0.35;

/// Where a move of a sparring game comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// It is one of the book's best.
    Book,
    /// The opponent drew it by lot, or mirrored.
    Habit,
    /// The opponent thought of it.
    Opponent,
}

/// The two sides of one game.
pub(super) struct Players<'a, O> {
    pub book: Arc<Book>,
    owner: Side,
    opponent: &'a mut O,
    book_move_chance: f64,
    mirrors: bool,
}

impl<'a, O: Opponent> Players<'a, O> {
    pub fn new(book: Arc<Book>, opponent: &'a mut O, rng: &mut impl Rng) -> Self {
        opponent.new_game(rng);
        Self {
            book,
            owner: if rng.random_bool(SECOND_MOVER_SHARE) { Side::Second } else { Side::First },
            opponent,
            book_move_chance: BOOK_MOVE_CHANCES[rng.random_range(0..BOOK_MOVE_CHANCES.len())],
            mirrors: rng.random_bool(MIRROR_SHARE),
        }
    }

    /// The next move in `position`, which is that of `entry`.
    pub fn next_move(
        &mut self,
        position: &Position,
        entry: &Entry,
        rng: &mut impl Rng,
    ) -> Option<(Placement, Source)> {
        if position.to_move() != self.owner {
            if let Some(copy) = mirror::copying_move(position).filter(|_| self.mirrors) {
                return Some((copy, Source::Habit));
            }
            if entry.line.plies() == 0
                && rng.random_bool(VARIED_OPENING_SHARE)
                && let Some(opening) = self.varied_opening(rng)
            {
                return Some((opening, Source::Habit));
            }
            if !rng.random_bool(self.book_move_chance) {
                return Some((self.opponent.reply(position)?, Source::Opponent));
            }
        }
        Some((self.book_move(position, entry, rng)?, Source::Book))
    }

    fn varied_opening(&self, rng: &mut impl Rng) -> Option<Placement> {
        let edges = self.book.filed(&Line::default())?.edges;
        let ranked: Vec<_> = edges.iter().take(VARIED_OPENINGS).zip(3_u8..).collect();
        let (edge, _) = ranked.choose_weighted(rng, |&(_, rank)| 1.0 / f32::from(rank)).ok()?;
        Some(edge.placement)
    }

    /// One of the best moves, by the backed-up values and the position's latest search. The owner
    /// goes by the practical values of the moves that it may play, and its opponent by minimax.
    /// There is none where the mirror draw is best, since it needs no book.
    fn book_move(
        &self,
        position: &Position,
        entry: &Entry,
        rng: &mut impl Rng,
    ) -> Option<Placement> {
        let record = self.book.filed(&entry.line).unwrap_or_default();
        let is_owner = position.to_move() == self.owner;
        let mut moves: Vec<(Placement, Margin)> = if is_owner {
            let playable = record.playable().filter(|edge| edge.explored);
            playable.map(|edge| (edge.placement, edge.practical)).collect()
        } else {
            record.explored().map(|edge| (edge.placement, edge.margin)).collect()
        };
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

#[cfg(test)]
mod tests {
    use kado_rules::Rules;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::draft::SearchRecord;
    use crate::format::Table;
    use crate::record::{Edge, Provenance, Record};

    struct Absent;

    impl Opponent for Absent {
        fn new_game(&mut self, _: &mut impl Rng) {}

        fn reply(&mut self, _: &Position) -> Option<Placement> {
            None
        }
    }

    /// The owner's first move, if `55a0` is safe, and `55u0` sets a good trap at this `risk`.
    fn first_move(risk: f32) -> String {
        let edge = |code: &str, margin, practical| {
            let placement = code.parse::<kado_rules::Move>().unwrap().placement().unwrap();
            let practical = Margin::new(practical);
            Edge { explored: true, practical, ..Edge::new(placement, Margin::new(margin)) }
        };
        let edges = vec![edge("55a0", 0.0, 0.0), edge("55u0", -risk, 9.0)];
        let (line, record) = (Line::default(), Record { edges, ..Record::default() });
        let book = Arc::new(Book(Table::write(Rules::Gpcc, [(line.key(), &record)].into_iter())));
        let (mut opponent, mut rng) = (Absent, ChaCha8Rng::seed_from_u64(0));
        let mut players =
            Players { owner: Side::First, ..Players::new(book, &mut opponent, &mut rng) };
        let position = line.position(Rules::Gpcc);
        let entry = Entry::new(line, SearchRecord::new(Provenance::default(), std::iter::empty()));
        players.next_move(&position, &entry, &mut rng).unwrap().0.to_string()
    }

    #[test]
    fn the_owner_takes_no_greater_risk_in_sparring_than_in_play() {
        assert_eq!([first_move(1.0), first_move(1.25)], ["55u0", "55a0"]);
    }
}
