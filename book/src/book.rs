//! Looking positions up.

use std::borrow::Cow;
use std::fmt;

use kado_rules::{Move, Position, Rules, Symmetry};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::draft::Draft;
use crate::fault::Fault;
use crate::format::{OpenError, Table};
use crate::graph::Graph;
use crate::key::{Line, Signature, upright};
use crate::record::{Edge, Margin, Record};
use crate::verify::Census;
use crate::walk::walk;

/// A move's chance of being chosen falls evenly with its loss, and ends at this one.
const VARIETY: i32 = Margin::SQUARE as i32 / 2;

/// An opening book. It serves either start cell and every rule set.
#[derive(Clone, PartialEq, Eq)]
pub struct Book(pub(crate) Table);

/// A move that a book knows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// The final margin that it leads to, in squares, for the side that plays it.
    pub margin: f32,
    /// That margin, and as much more as opponents go wrong after the move beyond what is usual.
    pub practical: f32,
    /// How often the book's sparring partners have thought of the move, or of its mirror image.
    pub played: u32,
    /// Whether the margin is exact under the position's rules.
    pub proven: bool,
    /// Whether the book holds the position after the move.
    pub explored: bool,
    /// The move, and the best play after it as far as the book goes.
    pub line: Vec<Move>,
}

/// What stands behind a book's value of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// The nodes that the position's own search was given.
    pub effort: u64,
    /// The nodes spent on the position, on those one move on, and so on down its main line.
    pub total_effort: u64,
    /// Whether the value is exact under the position's rules.
    pub proven: bool,
}

impl Book {
    /// The book inside the program. Nothing is copied or indexed, so this is cheap.
    #[expect(clippy::missing_panics_doc, reason = "a test opens the same bytes")]
    pub fn builtin() -> Self {
        let file = include_bytes!("../data/builtin.book");
        Self(Table::open(Cow::Borrowed(file)).expect("the built-in book is whole"))
    }

    /// A book with no positions, to be grown under `rules`.
    pub fn empty(rules: Rules) -> Self {
        Self(Table::write(rules, std::iter::empty()))
    }

    /// Opens the contents of a book file, checking its checksum and its layout.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, OpenError> {
        Table::open(Cow::Owned(bytes.to_vec())).map(Self)
    }

    /// The book that `draft` stands for, with its transpositions linked and its values backed up.
    pub fn from_draft(draft: &Draft) -> Self {
        Self(Graph::new(draft).to_table())
    }

    /// The book's positions and searches, or the first fault that makes some unusable.
    pub fn to_draft(&self) -> Result<Draft, Fault> {
        let (draft, faults) = walk(&self.0);
        faults.into_iter().next().map_or(Ok(draft), Err)
    }

    /// The contents of the book's file.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The number of positions, up to transposition and symmetry.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the book has no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The rule set that it was searched under. Its proofs hold under no other.
    pub const fn rules(&self) -> Rules {
        self.0.rules()
    }

    /// Checks that every move is legal, that every position can be reached, and that every
    /// value is the one that backs up to it. A sound book has no faults.
    pub fn verify(&self) -> Result<Census, Vec<Fault>> {
        crate::verify::verify(&self.0)
    }

    /// The moves known in `position`, best first: none if it is out of book. All are legal.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let edges = self.look_up(position).map(|record| record.edges).unwrap_or_default();
        edges.iter().map(|edge| self.describe(position, edge)).collect()
    }

    /// What stands behind the value of `position`, if it is in the book.
    pub fn evidence(&self, position: &Position) -> Option<Evidence> {
        self.look_up(position).map(|record| Evidence {
            effort: record.provenance.effort.into(),
            total_effort: record.total_effort.into(),
            proven: record.proven,
        })
    }

    /// A move to play: the best in [practice](BookMove::practical), or by chance one within half a
    /// square of it.
    ///
    /// `effort_nodes` is what the caller would search otherwise. If that is more than the book
    /// spent and the value is not proven, or if the position is out of book, there is no move.
    pub fn choose(
        &self,
        position: &Position,
        effort_nodes: u64,
        rng: &mut impl Rng,
    ) -> Option<BookMove> {
        let record = self.look_up(position)?;
        if !record.proven && effort_nodes > record.total_effort.into() {
            return None;
        }
        let (best, playable) = (record.practical(), record.playable().collect::<Vec<_>>());
        let weight = |edge: &&Edge| (VARIETY - edge.practical.loss(best)).max(0);
        Some(self.describe(position, playable.choose_weighted(rng, weight).ok()?))
    }

    fn describe(&self, position: &Position, edge: &Edge) -> BookMove {
        let mv = Move::Place(edge.placement);
        let mut line = vec![mv];
        let mut position = position.after(mv);
        while let Some(best) = self.look_up(&position).and_then(|next| next.edges.first().copied())
        {
            line.push(best.placement.into());
            position = position.after(best.placement.into());
        }
        let Edge { margin, practical, played, proven, explored, .. } = *edge;
        let (margin, practical) = (margin.squares(), practical.squares());
        BookMove { mv, margin, practical, played: played.into(), proven, explored, line }
    }

    /// The record at the end of `line`, as it is filed.
    pub(crate) fn filed(&self, line: &Line) -> Option<Record> {
        self.0.get(line.key())?.ok()
    }

    /// The record of `position`, as seen on its own board and under its own rules.
    fn look_up(&self, position: &Position) -> Option<Record> {
        let signature = Signature::of(position)?;
        let mut record = self.0.get(signature.key())?.ok()?;
        let proofs_hold = position.rules() == self.rules();
        record.proven &= proofs_hold;
        for edge in std::mem::take(&mut record.edges) {
            let placement = signature.filing().placement(edge.placement);
            let twin = Some(Symmetry::DIAGONAL.placement(placement))
                .filter(|&twin| signature.is_symmetric() && twin != placement);
            record.edges.extend(std::iter::once(placement).chain(twin).map(|placement| Edge {
                placement: upright(position).placement(placement),
                proven: edge.proven && proofs_hold,
                ..edge
            }));
        }
        // A hash collision, or a file that was never verified, must not lead to an illegal move.
        record
            .edges
            .iter()
            .all(|edge| position.check(edge.placement.into()).is_ok())
            .then_some(record)
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book")
            .field("positions", &self.len())
            .field("rules", &self.rules())
            .finish()
    }
}
