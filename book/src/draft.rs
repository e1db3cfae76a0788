//! A book in the form that can be changed: its positions, with the latest search of each and the
//! games that have come to it. Links and values are derived from those.

use std::collections::{BTreeMap, HashMap};

use kado_rules::{Placement, Position, Rules, Symmetry};

use crate::key::{Key, Line};
use crate::record::{Margin, Provenance, Record};

/// A position's latest search. Of two, the greater is kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SearchRecord {
    pub provenance: Provenance,
    /// Sorted, so that equal reports compare equal. Empty if every move was explored already.
    pub moves: Box<[(Placement, Margin)]>,
}

impl SearchRecord {
    pub fn new(provenance: Provenance, moves: impl Iterator<Item = (Placement, Margin)>) -> Self {
        let mut moves: Box<[_]> = moves.collect();
        moves.sort_unstable();
        Self { provenance, moves }
    }
}

/// What sparring has shown of a position.
#[derive(Clone, Debug, Default)]
pub(crate) struct Experience {
    /// See [`Record::games`].
    pub games: u32,
    /// How often partners have thought of each filed move. All lead to positions of the book.
    pub replies: BTreeMap<Placement, u16>,
}

impl Experience {
    /// Keeps the greater of each two counts. A sum would count twice what both books began with.
    pub fn merge(&mut self, other: Self) {
        self.games = self.games.max(other.games);
        for (placement, played) in other.replies {
            let ours = self.replies.entry(placement).or_default();
            *ours = played.max(*ours);
        }
    }
}

/// A position of the book.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub line: Line,
    pub search: SearchRecord,
    pub experience: Experience,
    /// See [`Record::unmerged`].
    pub unmerged: bool,
}

impl Entry {
    /// A position that has been searched, and that no game has come to.
    pub fn new(line: Line, search: SearchRecord) -> Self {
        Self { line, search, experience: Experience::default(), unmerged: false }
    }
}

/// A book that can be grown and joined with others. Every position can be reached from the empty
/// board through others.
#[derive(Clone, Debug)]
pub struct Draft {
    pub(crate) rules: Rules,
    pub(crate) entries: HashMap<Key, Entry>,
}

impl Draft {
    /// A draft with no positions.
    pub fn new(rules: Rules) -> Self {
        Self { rules, entries: HashMap::new() }
    }

    /// The rule set that it is searched under.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn insert_record(&mut self, line: Line, record: &Record) {
        let moves = record.edges.iter().filter_map(|edge| Some((edge.placement, edge.searched?)));
        let search = SearchRecord::new(record.provenance, moves);
        let played = record.explored().filter(|edge| edge.played > 0);
        let replies = played.map(|edge| (edge.placement, edge.played)).collect();
        let experience = Experience { games: record.games, replies };
        let entry = Entry { line, search, experience, unmerged: record.unmerged };
        self.entries.insert(entry.line.key(), entry);
    }

    /// Counts a game that came to the position with `key`, and the filed `reply` that a sparring
    /// partner thought of there, if the book knows where that leads.
    pub(crate) fn count_game(&mut self, key: Key, reply: Option<Placement>) {
        let Some(line) = self.entries.get(&key).map(|entry| &entry.line) else { return };
        let reply = reply.filter(|&reply| self.entries.contains_key(&line.key_after(reply)));
        self.entries.entry(key).and_modify(|Entry { experience, .. }| {
            experience.games = experience.games.saturating_add(1);
            if let Some(played) = reply.map(|reply| experience.replies.entry(reply).or_default()) {
                *played = played.saturating_add(1);
            }
        });
    }

    /// Whether the moves that the latest search of `entry` found have all been explored since, so
    /// that it needs another. If no others remain, that search says so by finding none.
    pub(crate) fn has_explored_all_found(&self, entry: &Entry) -> bool {
        let is_explored = |placement| self.entries.contains_key(&entry.line.key_after(placement));
        let found = &entry.search.moves;
        !found.is_empty() && found.iter().all(|&(placement, _)| is_explored(placement))
    }

    /// The filed moves at the end of `line` that lead to positions of the book.
    pub(crate) fn explored(&self, line: &Line) -> Vec<Placement> {
        let mut moves = distinct_moves(line, &line.position(self.rules));
        moves.retain(|&placement| self.entries.contains_key(&line.key_after(placement)));
        moves
    }
}

/// The placements of `position`, which `line` leads to, with one for each equivalent pair.
pub(crate) fn distinct_moves(line: &Line, position: &Position) -> Vec<Placement> {
    let symmetric = line.signature().is_symmetric();
    let is_filed =
        |&placement: &Placement| !symmetric || placement <= Symmetry::DIAGONAL.placement(placement);
    position.placements().iter().filter(is_filed).collect()
}
