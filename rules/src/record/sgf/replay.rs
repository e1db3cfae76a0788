//! Replaying the main line of a game tree.

use super::syntax::{Event, Property};
use super::turn::half_turned;
use super::{HALF_TURNED, TRAILING_PASSES, side_of};
use crate::notation::excerpt;
use crate::record::{Fault, Mark, Record, Tag, moves};
use crate::{Game, Move, Placement, Position, Rules, Side, Start, Symmetry};

/// A fault, with its offset in the file.
pub(super) type Located = (usize, Fault);

pub(super) struct Replay {
    record: Record,
    at_root: bool,
    /// Whether the first position is given, so that the first move cannot choose whose turn it is.
    is_side_line: bool,
    /// Takes the file's cells to the game's.
    symmetry: Symmetry,
    /// The moves played at each fork above the current node, unless a setup has erased them.
    forks: Vec<Option<usize>>,
    /// The side that `PL` has named since the last move.
    turn: Option<Side>,
    /// How many placements have become part of a setup.
    absorbed: usize,
    /// A setup that follows more placements than this ends the replay.
    wanted: usize,
    has_ended: bool,
}

impl Replay {
    pub fn new(rules: Option<Rules>, wanted: usize) -> Self {
        Self {
            record: Record::blank(rules, Rules::Official),
            at_root: true,
            is_side_line: false,
            symmetry: Symmetry::IDENTITY,
            forks: Vec::new(),
            turn: None,
            absorbed: 0,
            wanted,
            has_ended: false,
        }
    }

    pub fn side_line(position: Position) -> Self {
        let record = Record::new(Game::from_position(position));
        let symmetry = record.turn_to_top_left();
        Self { record, at_root: false, is_side_line: true, symmetry, ..Self::new(None, usize::MAX) }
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

    pub fn take(&mut self, event: Event) -> Result<(), Located> {
        match event {
            Event::Node(properties) => return self.node(&properties),
            Event::Branch => self.forks.push(Some(self.plies()).filter(|_| !self.has_ended)),
            Event::Join => drop(self.forks.pop()),
            Event::Variation(tree) => {
                if let Some(&Some(plies)) = self.forks.last() {
                    // It is kept as text, in the orientation that will be written.
                    let is_turned = self.symmetry == self.record.turn_to_top_left();
                    let tree = if is_turned { tree.into() } else { half_turned(tree) };
                    self.record.variations.entry(plies).or_default().push(tree);
                }
            }
        }
        Ok(())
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

    /// A setup makes the board as it stands the beginning of the game, as it does in Pentobi.
    fn set_up(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        let position = *self.record.game.position();
        let adds = match id {
            "AB" | "A1" => Some(Side::First),
            "AW" | "A2" => Some(Side::Second),
            "AE" => None,
            _ => return Ok(()),
        };
        let placed = self.absorbed + self.record.game.placements().count();
        if placed > self.wanted {
            self.has_ended = true;
            return Ok(());
        }
        self.absorbed = placed;
        let mut pieces = std::mem::take(&mut self.record.setup);
        pieces.extend(self.record.game.placements());
        let empty = Position::new(position.rules(), position.start(Side::First));
        let build = |pieces: &[(Side, Placement)]| {
            pieces.iter().try_fold(empty, |board, &(side, piece)| board.with_setup(side, piece))
        };
        for value in property.values().filter(|value| !value.is_empty()) {
            let piece = self.symmetry.placement(Placement::from_cell_list(&value)?);
            match adds {
                Some(side) => pieces.push((side, piece)),
                None => pieces.retain(|&(_, placed)| placed != piece),
            }
            build(&pieces).ok_or_else(|| Fault::BadSetup(excerpt(&value)))?;
        }
        let board = build(&pieces).unwrap_or(empty);
        let to_move = self.turn.take().unwrap_or(position.to_move());
        self.restart(board.with_to_move(to_move), pieces);
        Ok(())
    }

    fn restart(&mut self, initial: Position, pieces: Vec<(Side, Placement)>) {
        self.record.game = Game::from_position(initial);
        self.record.setup = pieces;
        self.record.marks.clear();
        for comment in self.record.comments.split_off(&1).into_values() {
            self.record.add_comment(0, &comment);
        }
        self.forks.iter_mut().rev().map_while(Option::take).for_each(drop);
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
            if self.symmetry == Symmetry::IDENTITY && side == Side::First {
                moves::choose_start(&mut self.record.game, mv);
            }
        }
        self.turn = None;
        let game = &mut self.record.game;
        let ply = game.moves().len() + 1 + usize::from(side != game.position().to_move());
        game.play_as(side, mv).map_err(|rule| Fault::Illegal {
            ply,
            text: format!("{id}[{}]", excerpt(&cells)),
            side,
            rule,
        })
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
        if id == "C" || id == "GC" {
            self.record.add_comment(plies, &property.text());
        } else if let Some(&(tag, ..)) = Tag::SPELLINGS.iter().find(|tag| tag.1 == id) {
            self.record.tags.insert(tag, property.text());
        } else if let Some(&(mark, ..)) = Mark::SPELLINGS.iter().find(is_mark) {
            self.record.marks.extend((plies > 0).then_some((plies, mark)));
        } else if side_of(id).is_none() && !id.starts_with('A') && id != "N" {
            // A piece under any other name is a move whose colour was mistyped.
            let value = property.values().next().unwrap_or_default();
            if value.contains(',') && Placement::from_cell_list(&value).is_ok() {
                return Err(Fault::unexpected("a move by B or W", &format!("{id}[{value}]")));
            }
        }
        Ok(())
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
