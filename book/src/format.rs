//! The book's file, which is searched as it lies. `docs/formats.md` gives the layout.

use std::borrow::Cow;
use std::ops::Range;

use kado_base::envelope::{EnvelopeError, Format};
use kado_rules::{Move, Rules};

use crate::key::Key;
use crate::record::{Edge, Margin, Provenance, Record};

/// The version written. Earlier ones end before the counts of games, and version 1 has values that
/// are backed up otherwise.
pub(crate) const VERSION: u32 = 3;
const FORMAT: Format = Format { tag: *b"KADOBOOK", name: "book", version: VERSION };

/// The rule sets, by their number in a file.
const RULES: [Rules; 3] = [Rules::Gpcc, Rules::Official, Rules::Icfpt];

/// Bytes of the rule set and the count of positions.
const HEADER: usize = 5;
/// Bytes of a position.
const ROW: usize = 29;
/// Bytes of a move.
const EDGE: usize = 7;
/// Bytes of what sparring has shown of a position, and of a move.
const SPARRING: usize = 4;

/// Why bytes are not a book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// Another kind of file, a newer version, or a wrong length or checksum.
    #[error(transparent)]
    Envelope(#[from] EnvelopeError),
    /// The checksum holds, but what it covers is not laid out as a book.
    #[error("the book is malformed: {0}")]
    Malformed(&'static str),
}

/// A file whose layout has been checked: rows in the order of their keys, their moves, and what
/// sparring has shown of each row and each move.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Table {
    file: Cow<'static, [u8]>,
    version: u32,
    rules: Rules,
    rows: Range<usize>,
    edges: Range<usize>,
    sparring: Range<usize>,
}

impl Table {
    pub fn open(file: Cow<'static, [u8]>) -> Result<Self, OpenError> {
        use OpenError::Malformed;

        let (version, payload) = FORMAT.open(&file)?;
        let (&[rules, ref count @ ..], body) =
            payload.split_first_chunk::<HEADER>().ok_or(Malformed("it has no header"))?;
        let rules = *RULES.get(usize::from(rules)).ok_or(Malformed("its rule set is unknown"))?;
        let (rows, rest) = body
            .split_at_checked((u32::from_le_bytes(*count) as usize).saturating_mul(ROW))
            .ok_or(Malformed("it counts more positions than it holds"))?;
        let (rows, _) = rows.as_chunks::<ROW>();
        if !rows.is_sorted_by(|a, b| key(a) < key(b) && edges_end(a) < edges_end(b))
            || rows.first().is_some_and(|row| edges_end(row) == 0)
        {
            return Err(Malformed("its positions are out of order, or one has no moves"));
        }
        let edges = rows.last().map_or(0, edges_end);
        let sparring = if version < 3 { 0 } else { rows.len().saturating_add(edges) };
        let [edges, sparring] = [edges.saturating_mul(EDGE), sparring.saturating_mul(SPARRING)];
        if edges.saturating_add(sparring) != rest.len() {
            return Err(Malformed("its moves do not add up"));
        }
        let start = body.as_ptr().addr() - file.as_ptr().addr();
        let rows = start..start + rows.len() * ROW;
        let edges = rows.end..rows.end + edges;
        let sparring = edges.end..edges.end + sparring;
        Ok(Self { file, version, rules, rows, edges, sparring })
    }

    /// The file that holds `records`, which come in the order of their keys.
    pub fn write<'a>(rules: Rules, records: impl Iterator<Item = (Key, &'a Record)>) -> Self {
        let [mut rows, mut edges, mut games, mut replies] = [const { Vec::new() }; 4];
        for (key, record) in records {
            for edge in &record.edges {
                write_edge(edge, &mut edges);
                replies.extend(edge.played.to_le_bytes());
                replies.extend(edge.practical.0.wrapping_sub(edge.margin.0).to_le_bytes());
            }
            write_row(key, record, edges.len() / EDGE, &mut rows);
            games.extend(record.games.to_le_bytes());
        }
        let number = RULES.iter().take_while(|&&other| other != rules).count() as u8;
        let count = ((rows.len() / ROW) as u32).to_le_bytes();
        let file = FORMAT.seal(&[&[number], &count[..], &rows, &edges, &games, &replies].concat());
        Self::open(Cow::Owned(file)).expect("records are sorted, and each has a move")
    }

    pub fn bytes(&self) -> &[u8] {
        &self.file
    }

    pub const fn version(&self) -> u32 {
        self.version
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn len(&self) -> usize {
        self.rows().len()
    }

    /// The record filed under `wanted`. The inner error gives bits that stand for no placement.
    pub fn get(&self, wanted: Key) -> Option<Result<Record, u16>> {
        let rows = self.rows();
        let index = rows.binary_search_by_key(&wanted, key).ok()?;
        let first = index.checked_sub(1).map_or(0, |before| edges_end(&rows[before]));
        let (edges, _) = self.file[self.edges.clone()].as_chunks();
        let (sparring, _) = self.file[self.sparring.clone()].as_chunks::<SPARRING>();
        let sparring = |index: usize| sparring.get(index).copied().unwrap_or_default();
        let edge = |number: usize| read_edge(edges[number], sparring(rows.len() + number));
        let edges: Result<_, _> = (first..edges_end(&rows[index])).map(edge).collect();
        let games = u32::from_le_bytes(sparring(index));
        Some(edges.map(|edges| read_record(&rows[index], games, edges)))
    }

    fn rows(&self) -> &[[u8; ROW]] {
        self.file[self.rows.clone()].as_chunks().0
    }
}

/// The `N` bytes of `bytes` that start at `offset`.
fn field<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    *bytes[offset..].first_chunk().expect("fields lie within their row")
}

fn key(row: &[u8; ROW]) -> Key {
    u64::from_le_bytes(field(row, 0))
}

fn edges_end(row: &[u8; ROW]) -> usize {
    u32::from_le_bytes(field(row, 8)) as usize
}

fn pack(flags: [bool; 3]) -> u8 {
    flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag))
}

fn unpack(flags: u8) -> [bool; 3] {
    [1, 2, 4].map(|bit| flags & bit != 0)
}

fn write_row(key: Key, record: &Record, edges_end: usize, file: &mut Vec<u8>) {
    let Provenance { solved, generation, effort, searcher, explored } = record.provenance;
    file.extend(key.to_le_bytes());
    for word in [edges_end as u32, record.total_effort, effort, searcher] {
        file.extend(word.to_le_bytes());
    }
    file.extend(generation.to_le_bytes());
    file.extend(explored.to_le_bytes());
    file.push(pack([record.proven, solved, record.unmerged]));
}

fn read_record(row: &[u8; ROW], games: u32, edges: Vec<Edge>) -> Record {
    let [proven, solved, unmerged] = unpack(row[28]);
    let provenance = Provenance {
        solved,
        effort: u32::from_le_bytes(field(row, 16)),
        searcher: u32::from_le_bytes(field(row, 20)),
        generation: u16::from_le_bytes(field(row, 24)),
        explored: u16::from_le_bytes(field(row, 26)),
    };
    let total_effort = u32::from_le_bytes(field(row, 12));
    Record { provenance, unmerged, total_effort, games, proven, edges }
}

fn write_edge(edge: &Edge, file: &mut Vec<u8>) {
    file.extend(Move::Place(edge.placement).bits().to_le_bytes());
    file.extend(edge.margin.0.to_le_bytes());
    file.extend(edge.searched.map_or(0, |margin| margin.0).to_le_bytes());
    file.push(pack([edge.proven, edge.explored, edge.searched.is_some()]));
}

fn read_edge(edge: [u8; EDGE], sparring: [u8; SPARRING]) -> Result<Edge, u16> {
    let bits = u16::from_le_bytes(field(&edge, 0));
    let margin_at = |offset| Margin(i16::from_le_bytes(field(&edge, offset)));
    let [proven, explored, searched] = unpack(edge[6]);
    Ok(Edge {
        placement: Move::from_bits(bits).and_then(Move::placement).ok_or(bits)?,
        margin: margin_at(2),
        proven,
        explored,
        searched: searched.then(|| margin_at(4)),
        played: u16::from_le_bytes(field(&sparring, 0)),
        practical: Margin(margin_at(2).0.wrapping_add(i16::from_le_bytes(field(&sparring, 2)))),
    })
}
