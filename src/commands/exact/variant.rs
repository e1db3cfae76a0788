//! `--board` and `--pieces`: a smaller game.

use anyhow::{Context, bail};
use kado_rules::{Game, Hand, Move, Piece, Position, Rules, Start, Variant};
use serde::Serialize;

use crate::common::WrongCall;
use crate::common::position::PositionArgs;

#[derive(Debug, clap::Args)]
pub struct VariantArgs {
    /// Play on N × N cells, from the empty board or --moves; codes count from its top left
    #[arg(long, value_name = "N", conflicts_with = "position", value_parser = parse_span)]
    board: Option<u8>,

    /// Give each side only these pieces, such as a-i or abdu
    #[arg(long, value_name = "LETTERS", conflicts_with = "position", value_parser = parse_pieces)]
    pieces: Option<Hand>,
}

impl VariantArgs {
    pub const fn is_given(&self) -> bool {
        self.board.is_some() || self.pieces.is_some()
    }

    /// The position that `args` names, in the game that these options name.
    pub fn position(&self, args: &PositionArgs) -> anyhow::Result<Position> {
        let span = self.board.unwrap_or(Variant::DUO.span());
        let variant = Variant::new(span, self.pieces.unwrap_or(Hand::FULL))
            .ok_or_else(|| WrongCall("--pieces names no piece".into()))?;
        if variant == Variant::DUO {
            return Ok(*args.game()?.position());
        }
        let codes = args.moves().unwrap_or_default();
        let mut game = replay(variant, args.rules().unwrap_or(Rules::Gpcc), codes)
            .with_context(|| format!("--moves, on {variant}"))?;
        match (args.ply(), game.moves().len()) {
            (Some(ply), length) if ply > length => {
                bail!(WrongCall(format!("--ply {ply}: the game ends at ply {length}")))
            }
            (ply, length) => game.truncate(ply.unwrap_or(length)),
        }
        Ok(*game.position())
    }
}

/// As in the real game, the first move picks the start cell, and forced passes may be left out.
fn replay(variant: Variant, rules: Rules, codes: &str) -> anyhow::Result<Game> {
    let codes = codes.split(|c: char| c.is_whitespace() || c == ',').filter(|it| !it.is_empty());
    let moves = codes.map(str::parse).collect::<Result<Vec<Move>, _>>()?;
    let first = moves.first().and_then(|mv| mv.placement());
    let covered =
        |&start: &Start| first.is_some_and(|it| it.cells().contains(variant.start_cell(start)));
    let start = Start::BOTH.into_iter().find(covered).unwrap_or_default();
    let mut game = Game::from_position(Position::of_variant(variant, rules, start));
    for (number, mv) in (1..).zip(moves) {
        game.play_skipping_blocked(mv).with_context(|| format!("move {number}, {mv}"))?;
    }
    Ok(game)
}

fn parse_span(text: &str) -> Result<u8, String> {
    let (least, most) = Variant::SPANS.into_inner();
    let span = text.parse().ok().filter(|span| Variant::SPANS.contains(span));
    span.ok_or_else(|| format!("a board has {least} to {most} columns"))
}

/// Letters, and ranges of them, with or without commas and spaces.
fn parse_pieces(text: &str) -> Result<Hand, &'static str> {
    const WRONG: &str = "give letters from a to u, or ranges such as a-i";
    let mut letters = text.chars().filter(|&c| c != ',' && !c.is_whitespace()).peekable();
    let mut hand = Hand::EMPTY;
    while let Some(letter) = letters.next() {
        let last = if letters.next_if_eq(&'-').is_some() { letters.next() } else { Some(letter) };
        let ends = Piece::from_letter(letter).zip(last.and_then(Piece::from_letter));
        let (first, last) = ends.filter(|(first, last)| first <= last).ok_or(WRONG)?;
        hand = Hand::FULL.iter().filter(|it| (first..=last).contains(it)).fold(hand, Hand::with);
    }
    Ok(hand)
}

/// The game that a result is of, for JSON.
#[derive(Serialize)]
pub struct GameReport {
    rules: &'static str,
    board: u8,
    pieces: String,
}

impl GameReport {
    pub fn new(position: &Position) -> Self {
        let variant = position.variant();
        let pieces = variant.pieces().iter().map(Piece::letter).collect();
        Self { rules: position.rules().name(), board: variant.span(), pieces }
    }
}

/// The game that a result is of, in words.
pub fn describe(position: &Position) -> String {
    match position.variant() {
        Variant::DUO => format!("{} rules", position.rules()),
        variant => format!("{} rules, {variant}", position.rules()),
    }
}
