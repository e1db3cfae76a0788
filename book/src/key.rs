//! One number for a position, whichever move order, start cell or mirror image it is met in.

use kado_rules::{Cell, Hand, Piece, Placement, Position, Rules, Side, Start, Symmetry};

/// What a position is filed under. Files hold keys, so their values never change.
pub(crate) type Key = u64;

/// For each side, a random word for each of the 256 cell indices and then for each piece: the
/// output of `SplitMix64` from seed 0.
static WORDS: [[u64; 256 + Piece::COUNT]; 2] = {
    let mut words = [[0; 256 + Piece::COUNT]; 2];
    let mut i = 0;
    while i < 2 * words[0].len() {
        let mut word = (i as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        words[i % 2][i / 2] = word ^ word >> 31;
        i += 1;
    }
    words
};

/// The side that plays the move with this index, in a line without passes.
pub(crate) const fn mover(ply: usize) -> Side {
    Side::BOTH[ply % 2]
}

/// The turn of the board that puts the first side's start on `55`. It is its own inverse.
pub(crate) fn upright(position: &Position) -> Symmetry {
    match position.start(Side::First) {
        Start::TopLeft => Symmetry::IDENTITY,
        Start::BottomRight => Symmetry::HALF_TURN,
    }
}

/// The Zobrist hashes of an upright position and of its image in the diagonal through the start
/// cells. The image with the lower hash is the *filed* one. The default is the empty board's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signature {
    straight: u64,
    mirrored: u64,
}

impl Signature {
    /// The signature of `position` turned upright, unless it is one that no line without passes
    /// reaches.
    pub fn of(position: &Position) -> Option<Self> {
        let placed = position.pieces_placed();
        let in_turn = position.to_move() == mover(placed)
            && position.hand(Side::Second).len() == Piece::COUNT - placed / 2;
        if !in_turn || position.passes() > 0 {
            return None;
        }
        let turn = upright(position);
        let mut signature = Self::default();
        for side in Side::BOTH {
            for cell in position.squares(side) {
                signature.toggle_cell(side, turn.cell(cell));
            }
            for piece in Hand::FULL.iter().filter(|&piece| !position.hand(side).contains(piece)) {
                signature.toggle_piece(side, piece);
            }
        }
        Some(signature)
    }

    /// The signature after `line`, which starts on `55`.
    pub fn of_line(line: &[Placement]) -> Self {
        let plies = line.iter().enumerate();
        plies.fold(Self::default(), |sum, (ply, &placement)| sum.toggled(mover(ply), placement))
    }

    /// The signature with `placement` put down for `side`, or taken back if it is there.
    pub fn toggled(mut self, side: Side, placement: Placement) -> Self {
        for cell in placement.cells() {
            self.toggle_cell(side, cell);
        }
        self.toggle_piece(side, placement.piece());
        self
    }

    fn toggle_cell(&mut self, side: Side, cell: Cell) {
        let words = &WORDS[side as usize];
        self.straight ^= words[cell.index()];
        self.mirrored ^= words[Symmetry::DIAGONAL.cell(cell).index()];
    }

    fn toggle_piece(&mut self, side: Side, piece: Piece) {
        let word = WORDS[side as usize][256 + piece.index()];
        self.straight ^= word;
        self.mirrored ^= word;
    }

    pub fn key(self) -> Key {
        self.straight.min(self.mirrored)
    }

    /// Whether the position is its own image, so that its moves come in equivalent pairs.
    pub const fn is_symmetric(self) -> bool {
        self.straight == self.mirrored
    }

    /// The symmetry between this position and the filed one. It is its own inverse.
    pub const fn filing(self) -> Symmetry {
        if self.straight <= self.mirrored { Symmetry::IDENTITY } else { Symmetry::DIAGONAL }
    }

    /// `placement` as the filed position lists it: of two equivalent moves, the lower.
    pub fn file(self, placement: Placement) -> Placement {
        if self.is_symmetric() {
            placement.min(Symmetry::DIAGONAL.placement(placement))
        } else {
            self.filing().placement(placement)
        }
    }
}

/// The placements from the empty board to a filed position, and its signature.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    placements: Box<[Placement]>,
    signature: Signature,
}

impl Line {
    /// The line after `placement`, mirrored as a whole if that makes its end the filed image.
    pub fn then(&self, placement: Placement) -> Self {
        let signature = self.signature_after(placement);
        let line = self.placements.iter().chain([&placement]);
        let Signature { straight, mirrored } = signature;
        Self {
            placements: line.map(|&placement| signature.filing().placement(placement)).collect(),
            signature: Signature { straight: signature.key(), mirrored: straight.max(mirrored) },
        }
    }

    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub fn plies(&self) -> usize {
        self.placements.len()
    }

    pub const fn signature(&self) -> Signature {
        self.signature
    }

    pub fn key(&self) -> Key {
        self.signature.key()
    }

    pub fn key_after(&self, placement: Placement) -> Key {
        self.signature_after(placement).key()
    }

    fn signature_after(&self, placement: Placement) -> Signature {
        self.signature.toggled(mover(self.plies()), placement)
    }

    /// The position at the end.
    pub fn position(&self, rules: Rules) -> Position {
        let empty = Position::new(rules, Start::TopLeft);
        self.placements.iter().fold(empty, |position, &placement| position.after(placement.into()))
    }

    /// Every way to take back a piece of the side that moved last, whenever it was placed: the
    /// key of what is left, and the piece as a filed move from there.
    ///
    /// If what is left is a position of the book, the move is legal in it: the piece fits, and
    /// since a side's pieces are all joined by corners, it touches one of the others.
    pub fn predecessors(&self) -> impl Iterator<Item = (Key, Placement)> {
        self.placements.iter().enumerate().rev().step_by(2).map(|(ply, &placement)| {
            let before = self.signature.toggled(mover(ply), placement);
            (before.key(), before.file(placement))
        })
    }
}
