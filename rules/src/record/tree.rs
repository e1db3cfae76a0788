//! A record as a tree of moves. A [`Record`] keeps its side lines as SGF text, which is replayed
//! only here, so that a faulty one does no harm to the main line.

use super::sgf::Extras;
use super::{Fault, Mark, Record, sgf};
use crate::{Game, IllegalMove, Move, Position};

/// Side lines that nest deeper stay text. A game has fewer moves than this, so only empty nodes can
/// reach it.
const MAX_DEPTH: usize = 100;

/// A move, and all that may follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// A pass may be one that the rules forbid: see [`Game::skip_turn`].
    pub mv: Move,
    /// The comment that follows the move.
    pub comment: Option<String>,
    /// The judgement of the move.
    pub mark: Option<Mark>,
    /// The next moves. The first is the main line.
    pub children: Vec<Node>,
    /// Side lines after this move that cannot be replayed, kept so that saving does not lose them.
    unread: Vec<String>,
    /// The properties of its node that Kado does not read.
    extras: Extras,
}

impl Node {
    /// A move with nothing written about it, and nothing after it.
    pub const fn new(mv: Move) -> Self {
        Self {
            mv,
            comment: None,
            mark: None,
            children: Vec::new(),
            unread: Vec::new(),
            extras: Extras::NONE,
        }
    }

    /// Adds a side line. Lines that begin with the same move share its node, and their comments.
    fn adopt(&mut self, mut child: Self) {
        let Some(old) = self.children.iter_mut().find(|old| old.mv == child.mv) else {
            return self.children.push(child);
        };
        let added = child.comment.take().filter(|added| old.comment.as_ref() != Some(added));
        old.comment = joined(old.comment.take(), added);
        old.mark = old.mark.or(child.mark);
        old.extras.merge(&child.extras);
        old.absorb(child);
    }

    /// Adds what follows `other` to what follows this node.
    fn absorb(&mut self, other: Self) {
        self.unread.extend(other.unread);
        other.children.into_iter().for_each(|child| self.adopt(child));
    }
}

impl Record {
    /// The first moves of the main line and of its alternatives, each with all that follows it.
    pub fn tree(&self) -> Vec<Node> {
        self.root(0, &mut Vec::new()).children
    }

    /// Replaces the moves, with their comments, marks and side lines. On an error nothing changes.
    /// A comment on a pass is saved with the placement before it.
    pub fn set_tree(&mut self, tree: Vec<Node>) -> Result<(), IllegalMove> {
        let mut root = self.root(0, &mut Vec::new());
        root.children = tree;
        let grown = Self::of_root(*self.game.initial(), root)?;
        let Self { game, comments, marks, variations, extras, .. } = grown;
        (self.game, self.comments, self.marks) = (game, comments, marks);
        (self.variations, self.extras) = (variations, extras);
        Ok(())
    }

    /// Like [`Record::truncate`], but the rest of the game is kept as a side line.
    pub fn rewind(&mut self, plies: usize) {
        let Some((position, _)) = self.game.history().nth(plies) else { return };
        let fork = (0..plies)
            .fold(self.root(0, &mut Vec::new()), |mut node, _| node.children.swap_remove(0));
        let rest = fork.children.into_iter().filter_map(|child| side_line(position, child).ok());
        self.truncate(plies);
        self.variations.insert(plies, rest.chain(fork.unread).collect());
    }

    /// The game at the end of each line, or why a side line cannot be replayed.
    pub fn lines(&self) -> Vec<Result<Game, Fault>> {
        let mut faults = Vec::new();
        let root = self.root(0, &mut faults);
        let mut lines: Vec<_> = faults.into_iter().map(Err).collect();
        let mut waiting = vec![(&root, Game::from_position(*self.game.initial()))];
        while let Some((node, game)) = waiting.pop() {
            for child in node.children.iter().rev() {
                let mut game = game.clone();
                waiting.extend(game.replay(child.mv).is_ok().then_some((child, game)));
            }
            lines.extend(node.children.is_empty().then_some(Ok(game)));
        }
        lines
    }

    /// The tree under a node that stands for the initial position, and whose move means nothing.
    fn root(&self, depth: usize, faults: &mut Vec<Fault>) -> Node {
        let before = self.game.history().map(|(position, _)| position);
        let positions: Vec<Position> = before.chain([*self.game.position()]).collect();
        let mut next = None;
        for (ply, position) in positions.into_iter().enumerate().rev() {
            let mut node =
                Node::new(ply.checked_sub(1).map_or(Move::Pass, |i| self.game.moves()[i]));
            node.comment = self.comments.get(&ply).cloned();
            node.mark = self.marks.get(&ply).copied();
            node.extras = self.extras.get(&ply).cloned().unwrap_or_default();
            node.children.extend(next);
            for text in self.variations.get(&ply).into_iter().flatten() {
                match read_side_line(position, text, depth, faults) {
                    Some(line) => node.absorb(line),
                    None => node.unread.push(text.clone()),
                }
            }
            next = Some(node);
        }
        next.unwrap_or(Node::new(Move::Pass))
    }

    /// The inverse of [`Record::root`].
    fn of_root(initial: Position, root: Node) -> Result<Self, IllegalMove> {
        let mut record = Self::without_setup(Game::from_position(initial));
        let mut node = root;
        loop {
            let (ply, position) = (record.game.moves().len(), *record.game.position());
            record.comments.extend(node.comment.map(|comment| (ply, comment)));
            record.marks.extend(node.mark.map(|mark| (ply, mark)));
            record.extras.extend((!node.extras.is_empty()).then_some((ply, node.extras)));
            let mut children = node.children.into_iter();
            let main = children.next();
            let mut others: Vec<String> =
                children.map(|child| side_line(position, child)).collect::<Result<_, _>>()?;
            others.extend(node.unread);
            record.variations.extend((!others.is_empty()).then_some((ply, others)));
            let Some(main) = main else { return Ok(record) };
            record.game.replay(main.mv)?;
            node = main;
        }
    }
}

/// The SGF text of the line that leaves `position` by `first`.
fn side_line(position: Position, first: Node) -> Result<String, IllegalMove> {
    let root = Node { children: vec![first], ..Node::new(Move::Pass) };
    Ok(Record::of_root(position, root)?.to_side_line())
}

/// The root of a side line, unless it has no move or cannot be replayed.
fn read_side_line(
    position: Position,
    text: &str,
    depth: usize,
    faults: &mut Vec<Fault>,
) -> Option<Node> {
    let line = if depth < MAX_DEPTH {
        sgf::read_side_line(position, text)
    } else {
        Err(Fault::Variation(format!("it is nested more than {MAX_DEPTH} deep")))
    };
    let mut root = line.map_err(|fault| faults.push(fault)).ok()?.root(depth + 1, faults);
    let first = root.children.first_mut()?;
    first.comment = joined(root.comment.take(), first.comment.take());
    first.extras.merge(&root.extras);
    Some(root)
}

fn joined(before: Option<String>, after: Option<String>) -> Option<String> {
    before.into_iter().chain(after).reduce(|before, after| format!("{before}\n{after}"))
}
