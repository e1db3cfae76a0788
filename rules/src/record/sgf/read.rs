//! Replaying the main line of each game tree.

use super::syntax::{Event, Property, Walker};
use super::{HALF_TURNED, TRAILING_PASSES};
use crate::notation::excerpt;
use crate::record::text::LineCounter;
use crate::record::{Fault, Mark, Record, RecordError, Tag, moves};
use crate::{Game, Move, Placement, Position, Rules, Side, Start, Symmetry};

/// A fault, with its offset in the file.
type Located = (usize, Fault);

pub(in crate::record) struct Games<'a> {
    text: &'a str,
    offset: usize,
    lines: LineCounter<'a>,
    rules: Option<Rules>,
}

impl<'a> Games<'a> {
    pub(in crate::record) const fn new(text: &'a str, start: usize, rules: Option<Rules>) -> Self {
        Self { text, offset: start, lines: LineCounter::new(text), rules }
    }

    /// Reads the next tree. Nothing after a fault of grammar can be trusted, so that ends the file.
    fn read_game(&mut self) -> Result<Option<Record>, Located> {
        let from = std::mem::replace(&mut self.offset, self.text.len());
        let rest = &self.text[from..];
        let start = super::find_start(rest);
        // Prose may stand between games. A move there means that a stray ) closed its game early.
        let between = &rest[..start.unwrap_or(rest.len())];
        if let Some(at) = [";B[", ";W["].iter().filter_map(|node| between.find(node)).min() {
            return Err((from + at, Fault::unexpected("( before a move", &rest[at..])));
        }
        let Some(start) = start else { return Ok(None) };
        let mut walker = Walker::new(self.text, from + start);
        let mut replay = Ok(Replay::new(self.rules));
        while let Some(event) = walker.next().map_err(|fault| (walker.offset, fault))? {
            if let Ok(game) = &mut replay
                && let Err(fault) = game.take(event)
            {
                replay = Err(fault);
            }
        }
        self.offset = walker.offset;
        replay.map(|replay| Some(replay.record))
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().map_err(|(at, fault)| fault.at(self.lines.line_at(at))).transpose()
    }
}

struct Replay {
    record: Record,
    at_root: bool,
    /// Takes the file's cells to the game's.
    symmetry: Symmetry,
    /// The moves played at each fork above the current node, unless a setup has erased them.
    forks: Vec<Option<usize>>,
}

impl Replay {
    fn new(rules: Option<Rules>) -> Self {
        let record = Record::blank(rules, Rules::Official);
        Self { record, at_root: true, symmetry: Symmetry::IDENTITY, forks: Vec::new() }
    }

    fn plies(&self) -> usize {
        self.record.game.moves().len()
    }

    fn take(&mut self, event: Event) -> Result<(), Located> {
        match event {
            Event::Node(properties) => return self.node(&properties),
            Event::Branch => self.forks.push(Some(self.plies())),
            Event::Join => drop(self.forks.pop()),
            // Variations are kept as text, so only in the orientation that will be written.
            Event::Variation(tree) if self.symmetry == self.record.turn_to_top_left() => {
                if let Some(&Some(plies)) = self.forks.last() {
                    self.record.variations.entry(plies).or_default().push_str(tree);
                }
            }
            Event::Variation(_) => {}
        }
        Ok(())
    }

    /// The order of a node's properties means nothing, so each kind has its own pass.
    fn node(&mut self, properties: &[Property]) -> Result<(), Located> {
        type Pass = fn(&mut Replay, &str, &Property) -> Result<(), Fault>;
        let passes: [Pass; 6] =
            [Self::root, Self::take_off, Self::put_on, Self::play, Self::note, Self::pass_on];
        let ids: Vec<String> = properties.iter().map(|p| p.id.to_ascii_uppercase()).collect();
        for pass in passes {
            for (id, property) in ids.iter().zip(properties) {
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
        let (mut to_move, mut adds) = (position.to_move(), None);
        match id {
            "AB" | "A1" => adds = Some(Side::First),
            "AW" | "A2" => adds = Some(Side::Second),
            "AE" => {}
            "PL" => {
                let colour = property.text().to_ascii_uppercase();
                to_move = side_of(&colour).ok_or_else(|| Fault::unexpected("B or W", &colour))?;
                if to_move == position.to_move() {
                    return Ok(());
                }
            }
            _ => return Ok(()),
        }
        let mut pieces = std::mem::take(&mut self.record.setup);
        pieces.extend(self.record.game.placements());
        let empty = Position::new(position.rules(), position.start(Side::First));
        let build = |pieces: &[(Side, Placement)]| {
            pieces.iter().try_fold(empty, |board, &(side, piece)| board.with_setup(side, piece))
        };
        for value in property.values().filter(|value| id != "PL" && !value.is_empty()) {
            let piece = self.symmetry.placement(Placement::from_cell_list(value)?);
            match adds {
                Some(side) => pieces.push((side, piece)),
                None => pieces.retain(|&(_, placed)| placed != piece),
            }
            build(&pieces).ok_or_else(|| Fault::BadSetup(excerpt(value)))?;
        }
        let board = build(&pieces).unwrap_or(empty);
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
        // Old files give each cell a value of its own.
        let cells = property.values().take(6).collect::<Vec<_>>().join(",");
        let mv = match cells.trim() {
            "" | "pass" => Move::Pass,
            cells => self.symmetry.placement(Placement::from_cell_list(cells)?).into(),
        };
        let text = || format!("{id}[{}]", excerpt(&cells));
        let game = &mut self.record.game;
        if self.symmetry == Symmetry::IDENTITY && side == Side::First {
            moves::choose_start(game, mv);
        }
        let due = game.position().to_move();
        if side != due {
            game.play(Move::Pass).map_err(|rule| Fault::OutOfTurn { text: text(), due, rule })?;
        }
        let ply = game.moves().len() + 1;
        game.play(mv).map_err(|rule| Fault::Illegal { ply, text: text(), side, rule })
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
            if value.contains(',') && Placement::from_cell_list(value).is_ok() {
                return Err(Fault::unexpected("a move by B or W", &format!("{id}[{value}]")));
            }
        }
        Ok(())
    }

    fn pass_on(&mut self, id: &str, property: &Property) -> Result<(), Fault> {
        if id != TRAILING_PASSES {
            return Ok(());
        }
        let passes = if property.text() == "2" { 2 } else { 1 };
        (0..passes).try_for_each(|_| moves::play(&mut self.record.game, Move::Pass, "pass"))
    }
}

fn side_of(colour: &str) -> Option<Side> {
    match colour {
        "B" | "1" | "BLUE" => Some(Side::First),
        "W" | "2" | "GREEN" => Some(Side::Second),
        _ => None,
    }
}
