//! Writing a game tree that Pentobi loads.

use super::{HALF_TURNED, TRAILING_PASSES};
use crate::record::text::harmless;
use crate::record::{Mark, Record, Tag};
use crate::{Move, Placement, Rules, Side, Symmetry};

impl Record {
    /// The record as a `.blksgf`, in UTF-8.
    pub fn to_sgf(&self) -> String {
        let mut text = String::from("(;");
        self.write_root(&mut text);
        harmless(self.with_moves(text) + "\n)\n")
    }

    /// The moves alone, as a tree that can stand beside another record's main line.
    pub(in crate::record) fn to_side_line(&self) -> String {
        let tree = self.with_moves("(;".into()) + ")";
        // The first node is needed only if something stands in it.
        tree.strip_prefix("(;\n;").map_or_else(|| tree.clone(), |nodes| format!("(;{nodes}"))
    }

    /// `text`, which ends within the root node, and all that follows that.
    fn with_moves(&self, mut text: String) -> String {
        // A pass has no node, so each node stands for a placement and the passes after it.
        let moves = self.game.moves();
        let mut placements = self.game.placements();
        let mut forks = Vec::new();
        let mut ply = 0;
        loop {
            let passes = moves[ply..].iter().take_while(|&&mv| mv == Move::Pass).count();
            let comments: Vec<&str> =
                self.comments.range(ply..=ply + passes).map(|(_, text)| text.as_str()).collect();
            if !comments.is_empty() {
                property(&mut text, "C", &comments.join("\n"));
            }
            let fork: String = self
                .variations
                .range(ply..=ply + passes)
                .flat_map(|(_, trees)| trees.iter().map(String::as_str))
                .collect();
            let Some((side, placement)) = placements.next() else {
                // Without a first child of its own, a variation would become the main line.
                if !fork.is_empty() {
                    text += "\n(;";
                }
                if passes > 0 {
                    property(&mut text, TRAILING_PASSES, &passes.to_string());
                }
                forks.extend((!fork.is_empty()).then_some(fork));
                break;
            };
            text += if fork.is_empty() { "\n;" } else { "\n(;" };
            forks.extend((!fork.is_empty()).then_some(fork));
            ply += passes + 1;
            property(&mut text, colour(side), &self.cells(placement));
            let mark = self.marks.get(&ply);
            if let Some((_, id, value)) = Mark::SPELLINGS.iter().find(|x| Some(&x.0) == mark) {
                property(&mut text, id, value);
            }
        }
        for fork in forks.iter().rev() {
            text.extend([")\n", fork]);
        }
        text
    }

    /// Adds a side line that leaves the game after `plies` moves, as far as its moves are legal.
    pub fn add_variation(&mut self, plies: usize, line: &[Move], comment: &str) {
        let mut game = self.game.clone();
        game.truncate(plies);
        let (mut tree, mut comment) = (String::new(), Some(comment));
        for &mv in line {
            let side = game.position().to_move();
            if game.play(mv).is_err() {
                break;
            }
            if let Move::Place(placement) = mv {
                tree.push(';');
                property(&mut tree, colour(side), &self.cells(placement));
                if let Some(comment) = comment.take() {
                    property(&mut tree, "C", comment);
                }
            }
        }
        if !tree.is_empty() {
            self.variations.entry(plies).or_default().push(format!("({tree})"));
        }
    }

    fn write_root(&self, text: &mut String) {
        property(text, "GM", "Blokus Duo");
        property(text, "CA", "UTF-8");
        if let Some(rules) = self.rules_to_write(Rules::Official) {
            property(text, "RU", rules.name());
        }
        if self.turn_to_top_left() != Symmetry::IDENTITY {
            property(text, HALF_TURNED, "aa");
        }
        for (tag, id, _) in Tag::SPELLINGS {
            if let Some(value) = self.tags.get(&tag) {
                property(text, id, value);
            }
        }
        for (side, mut id) in [(Side::First, "AB"), (Side::Second, "AW")] {
            for &(_, piece) in self.setup.iter().filter(|piece| piece.0 == side) {
                property(text, std::mem::take(&mut id), &self.cells(piece));
            }
        }
        let to_move = self.game.initial().to_move();
        if !self.setup.is_empty() || to_move != Side::First {
            property(text, "PL", colour(to_move));
        }
    }

    fn cells(&self, placement: Placement) -> String {
        self.turn_to_top_left().placement(placement).cell_list()
    }
}

const fn colour(side: Side) -> &'static str {
    match side {
        Side::First => "B",
        Side::Second => "W",
    }
}

fn property(text: &mut String, id: &str, value: &str) {
    text.extend([id, "["]);
    for c in value.chars() {
        match c {
            ']' | '\\' => text.extend(['\\', c]),
            _ => text.push(c),
        }
    }
    text.push(']');
}
