//! Replaying the main line of a game tree.

use std::mem::take;

use super::syntax::{Event, Property};
use super::turn::half_turned;
use super::{HALF_TURNED, TRAILING_PASSES, side_of};
use crate::notation::excerpt;
use crate::record::{Fault, MAX_SETUPS, Mark, Record, Tag, moves};
use crate::{Game, Move, Placement, Position, Rules, Side, Start, Symmetry};

/// A fault, with its offset in the file.
pub(super) type Located = (usize, Fault);

/// The properties that are read, but for moves, tags and marks.
const READ: [&str; 11] =
    ["GM", "CA", "AB", "AW", "AE", "A1", "A2", "PL", "RU", HALF_TURNED, TRAILING_PASSES];

/// Where a side line leaves the main line.
#[derive(Clone, Copy)]
struct Fork {
    /// How many parts of the record, each ended by a setup, came before it.
    part: usize,
    plies: usize,
}

#[allow(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Replay {
    record: Record,
    at_root: bool,
    /// Whether the first position is given, so that the first move cannot choose whose turn it is.
    is_side_line: bool,
    /// Takes the file's cells to the game's.
    symmetry: Symmetry,
    /// Each fork above the current node, unless it comes after the replay has ended.
    forks: Vec<Option<Fork>>,
    /// The tags that the root has given. Its clocks hold against those of later nodes.
    root_tags: Vec<Tag>,
    /// Whether an illegal placement is taken as a setup.
    is_lenient: bool,
    /// The side that `PL` has named since the last move.
    turn: Option<Side>,
    /// How many placements have become part of a setup.
    absorbed: usize,
    /// A setup that follows more placements than this ends the replay.
    wanted: usize,
    /// Whether the nodes from here on are passed over.
    pub has_ended: bool,
}

impl Replay {
    pub fn new(rules: Option<Rules>, wanted: usize, is_lenient: bool) -> Self {
        Self {
            record: Record::blank(rules, Rules::Official),
            at_root: true,
            is_side_line: false,
            symmetry: Symmetry::IDENTITY,
            forks: Vec::new(),
            root_tags: Vec::new(),
            is_lenient,
            turn: None,
            absorbed: 0,
            wanted,
            has_ended: false,
        }
    }

    pub fn side_line(position: Position) -> Self {
        let record = Record::without_setup(Game::from_position(position));
        let symmetry = record.turn_to_top_left();
        Self {
            record,
            at_root: false,
            is_side_line: true,
            symmetry,
            ..Self::new(None, usize::MAX, false)
        }
    }

    /// The record, and how many placements came before its initial position.
    pub fn finish(mut self) -> (Record, usize) {
        let position = self.record.game.position();
        if self.turn == Some(!position.to_move()) && position.passes() == 0 {
            // It fails only once the game is over, when nobody has the turn.
            let _ = self.record.game.skip_turn();
        }
        (self.record, self.absorbed)
    }

    fn plies(&self) -> usize {
        self.record.game.moves().len()
    }

    fn here(&self) -> Fork {
        Fork { part: self.record.earlier.len(), plies: self.plies() }
    }

    pub fn take(&mut self, event: Event) -> Result<(), Located> {
        match event {
            Event::Node(_) if self.has_ended => {}
            Event::Node(properties) => return self.node(&properties),
            Event::Branch => self.forks.push(Some(self.here()).filter(|_| !self.has_ended)),
            Event::Join => drop(self.forks.pop()),
            Event::Variation(tree) => {
                if let Some(&Some(fork)) = self.forks.last() {
                    self.keep(fork, tree);
                }
            }
        }
        Ok(())
    }

    /// Keeps the `tree` that begins where the replay has ended, as a side line.
    pub fn keep_rest(&mut self, tree: &str) {
        self.keep(self.here(), tree);
    }

    /// Keeps `tree` as text, in the orientation that will be written.
    fn keep(&mut self, Fork { part, plies }: Fork, tree: &str) {
        let is_turned = self.symmetry == self.record.turn_to_top_left();
        let tree = if is_turned { tree.into() } else { half_turned(tree) };
        let variations = match self.record.earlier.get_mut(part) {
            Some(earlier) => &mut earlier.variations,
            None => &mut self.record.variations,
        };
        variations.entry(plies).or_default().push(tree);
    }

    /// The order of a node's properties means nothing, so each kind has its own pass.
    fn node(&mut self, properties: &[Property]) -> Result<(), Located> {
        type Pass = fn(&mut Replay, &str, &Property) -> Result<(), Fault>;
        let passes: [Pass; 7] = [
            Self::root,
            Self::take_off,
            Self::put_on,
            Self::play,
            Self::give_turn,
            Self::note,
            Self::pass_on,
        ];
        let ids: Vec<String> = properties.iter().map(|p| p.id.to_ascii_uppercase()).collect();
        for pass in passes {
            for (id, property) in ids.iter().zip(properties) {
                if self.has_ended {
                    return Ok(());
                }
                pass(self, id, property).map_err(|fault| (property.offset, fault))?;
            }
        }
        self.at_root = false;
        Ok(())
    }

    fn root(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        let initial = *self.record.game.initial();
        match id {
            "GM" if !property.text().trim().eq_ignore_ascii_case("Blokus Duo") => {
                return Err(Fault::OtherGame(excerpt(&property.text())));
            }
            // Other programs put free text here.
            "RU" if self.at_root && !self.record.names_rules => {
                if let Ok(rules) = property.text().parse() {
                    self.record.game = Game::from_position(initial.with_rules(rules));
                    self.record.names_rules = true;
                }
            }
            HALF_TURNED if self.at_root && property.text() == "aa" => {
                self.symmetry = Symmetry::HALF_TURN;
                self.record.game = Game::new(initial.rules(), Start::BottomRight);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_off(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if id == "AE" { self.set_up(id, property) } else { Ok(()) }
    }

    fn put_on(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if id == "AE" { Ok(()) } else { self.set_up(id, property) }
    }

    fn set_up(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        let adds = match id {
            "AB" | "A1" => Some(Side::First),
            "AW" | "A2" => Some(Side::Second),
            "AE" => None,
            _ => return Ok(()),
        };
        if !self.absorb(0) {
            return Ok(());
        }
        let mut pieces = self.record.pieces();
        for value in property.values().filter(|value| !value.is_empty()) {
            let piece = self.symmetry.placement(Placement::from_cell_list(&value)?);
            match adds {
                Some(side) => pieces.push((side, piece)),
                None => pieces.retain(|&(_, placed)| placed != piece),
            }
            self.board_of(&pieces).ok_or_else(|| Fault::BadSetup(excerpt(&value)))?;
        }
        let to_move = self.turn.take().unwrap_or(self.record.game.position().to_move());
        self.restart(pieces, to_move)
    }

    /// Counts the placements so far and `more` as part of a setup, or else ends the replay.
    fn absorb(&mut self, more: usize) -> bool {
        let placed = self.absorbed + self.record.game.placements().count() + more;
        self.has_ended = placed > self.wanted;
        if !self.has_ended {
            self.absorbed = placed;
        }
        !self.has_ended
    }

    fn board_of(&self, pieces: &[(Side, Placement)]) -> Option<Position> {
        let position = self.record.game.position();
        let empty = Position::new(position.rules(), position.start(Side::First));
        pieces.iter().try_fold(empty, |board, &(side, piece)| board.with_setup(side, piece))
    }

    /// A setup makes the board as it stands the beginning of the game, as it does in Pentobi. The
    /// moves and side lines before it become an earlier part of the record.
    fn restart(&mut self, pieces: Vec<(Side, Placement)>, to_move: Side) -> Result<(), Fault> {
        let board = self.board_of(&pieces).unwrap_or(*self.record.game.position());
        let (game, part) =
            (Game::from_position(board.with_to_move(to_move)), self.record.earlier.len());
        let has_fork = self.forks.last().copied().flatten().is_some_and(|fork| fork.part == part);
        let record = &mut self.record;
        if record.game.moves().is_empty() && !has_fork {
            (record.game, record.setup) = (game, pieces);
            return Ok(());
        }
        let next = Record {
            names_rules: record.names_rules,
            tags: take(&mut record.tags),
            earlier: take(&mut record.earlier),
            setup: pieces,
            ..Record::without_setup(game)
        };
        let ended = std::mem::replace(record, next);
        record.earlier.push(ended);
        if part < MAX_SETUPS { Ok(()) } else { Err(Fault::TooManySetups) }
    }

    fn play(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if ["3", "4", "YELLOW", "RED"].contains(&id) {
            return Err(Fault::unexpected("a move by B or W", id));
        }
        let Some(side) = side_of(id) else { return Ok(()) };
        let cells = property.cells();
        let mv = match cells.trim() {
            "" | "pass" => Move::Pass,
            cells => self.symmetry.placement(Placement::from_cell_list(cells)?).into(),
        };
        if !self.is_side_line {
            if self.record.game.position().check(Move::Pass).is_err() {
                self.begin_with(side);
            }
            let may_turn = self.symmetry == Symmetry::IDENTITY && self.record.earlier.is_empty();
            if may_turn && side == Side::First {
                moves::choose_start(&mut self.record.game, mv);
            }
        }
        self.turn = None;
        let game = &mut self.record.game;
        let ply = game.moves().len() + 1 + usize::from(side != game.position().to_move());
        let Err(rule) = game.play_as(side, mv) else { return Ok(()) };
        let mut pieces = self.record.pieces();
        pieces.extend(mv.placement().map(|piece| (side, piece)));
        if self.is_lenient && mv != Move::Pass && self.board_of(&pieces).is_some() {
            return if self.absorb(1) { self.restart(pieces, !side) } else { Ok(()) };
        }
        Err(Fault::Illegal { ply, text: format!("{id}[{}]", excerpt(&cells)), side, rule })
    }

    /// Gives `side` the first move, if none has been played.
    fn begin_with(&mut self, side: Side) {
        if self.plies() == 0 {
            self.record.game = Game::from_position(self.record.game.initial().with_to_move(side));
        }
    }

    /// `PL` holds for the position after its node. Every move names its colour, so in mid-game it
    /// matters only if no move follows.
    fn give_turn(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if id == "PL" {
            let colour = property.text().to_ascii_uppercase();
            let side = side_of(&colour).ok_or_else(|| Fault::unexpected("B or W", &colour))?;
            self.turn = Some(side);
            if !self.is_side_line {
                self.begin_with(side);
            }
        }
        Ok(())
    }

    fn note(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        let plies = self.plies();
        let is_mark = |&&(_, name, value): &&(Mark, &str, &str)| {
            name == id && (value == "2") == (property.text() == "2")
        };
        let is_read = if id == "C" || id == "GC" {
            self.record.add_comment(plies, &property.text());
            true
        } else if let Some(&(tag, ..)) = Tag::SPELLINGS.iter().find(|tag| tag.1 == id) {
            self.take_tag(tag, property)
        } else if let Some(&(mark, ..)) = Mark::SPELLINGS.iter().find(is_mark) {
            self.record.marks.extend((plies > 0).then_some((plies, mark)));
            plies > 0
        } else if id == "RU" && self.at_root {
            property.text().parse::<Rules>().is_ok()
        } else {
            side_of(id).is_some() || READ.contains(&id)
        };
        if is_read {
            return Ok(());
        }
        // A piece under any other name is a move whose colour was mistyped.
        let value = property.values().next().unwrap_or_default();
        let may_be_text = id.starts_with('A') || id == "N";
        if !may_be_text && value.contains(',') && Placement::from_cell_list(&value).is_ok() {
            return Err(Fault::unexpected("a move by B or W", &format!("{id}[{value}]")));
        }
        self.record.extras.entry(plies).or_default().add(id, property.written_values());
        Ok(())
    }

    /// Whether the tag says all that `property` does. The clock after each move says more.
    fn take_tag(&mut self, tag: Tag, property: &Property) -> bool {
        let is_of_move = !self.at_root && matches!(tag, Tag::FirstClock | Tag::SecondClock);
        if !(is_of_move && self.root_tags.contains(&tag)) {
            self.record.tags.insert(tag, property.text());
        }
        if self.at_root && !self.root_tags.contains(&tag) {
            self.root_tags.push(tag);
        }
        !is_of_move && !self.is_side_line
    }

    #[allow(clippy::unnecessary_wraps, reason = "every pass over a node has this type")]
    fn pass_on(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if id == TRAILING_PASSES {
            self.turn = None;
            for _ in 0..if property.text() == "2" { 2 } else { 1 } {
                // A closing pass, made when the game is over, changes nothing.
                let _ = self.record.game.skip_turn();
            }
        }
        Ok(())
    }
}
