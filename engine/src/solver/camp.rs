//! One side, reduced to what can matter to the rest of the game.

use kado_rules::simd::{Kernel, Plane};
use kado_rules::stencil::{Stencil, each_piece, each_shape};
use kado_rules::{CellSet, Hand, Piece, Placement, Position, Rules, Side};

use super::key::Key;

const DOMINO: Piece = Piece::from_letter('b').unwrap();

/// What a side may still do. Every sequence of placements that is legal for the side is legal for
/// its camp, and the reverse, so boards with equal camps have equal futures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Camp {
    /// Holds every cell that the side may yet cover.
    pub room: CellSet,
    /// The side's corners within the room.
    pub corners: CellSet,
    /// Holds every piece that the side may yet place.
    pub hand: Hand,
    /// Whether placing the whole of `hand` earns the bonus for all 21 pieces.
    pub may_finish: bool,
}

impl Camp {
    pub fn new<K: Kernel>(kernel: K, position: &Position, side: Side) -> Self {
        let hand = position.hand(side);
        let may_finish = position.rules().bonus(false) > 0 && !hand.is_empty();
        let mut camp =
            Self { room: position.reach(side), corners: position.corners(side), hand, may_finish };
        camp.trim(kernel);
        camp
    }

    /// The bonus for placing the whole hand, with the monomino last or not.
    #[inline(always)]
    pub fn bonus(&self, monomino_last: bool) -> i32 {
        let monomino_last = monomino_last && self.hand.contains(Piece::MONOMINO);
        if self.may_finish { Rules::Official.bonus(monomino_last) } else { 0 }
    }

    /// No future earns more points.
    #[inline(always)]
    pub fn ceiling(&self) -> i32 {
        self.hand.squares() + self.bonus(true)
    }

    /// Whether `placement` is the side's 21st, and earns a bonus.
    #[inline(always)]
    pub fn is_finished_by(&self, placement: Placement) -> bool {
        self.may_finish && self.hand.without(placement.piece()).is_empty()
    }

    /// The camp after its own `placement`, not yet trimmed.
    #[inline(always)]
    pub fn after<K: Kernel>(&self, kernel: K, placement: Placement) -> Self {
        let cells = kernel.load(placement.cells());
        let room = kernel.load(self.room) - cells - cells.beside();
        let hand = self.hand.without(placement.piece());
        Self {
            room: room.store(),
            corners: ((kernel.load(self.corners) | cells.diagonal()) & room).store(),
            hand,
            may_finish: self.may_finish && !hand.is_empty(),
        }
    }

    /// The camp that is left when `cells` are taken from it, trimmed.
    #[inline(always)]
    pub fn without<K: Kernel>(&self, kernel: K, cells: CellSet) -> Self {
        let mut camp = *self;
        if !(kernel.load(self.room) & kernel.load(cells)).is_empty() {
            camp.room = self.room - cells;
            camp.corners = self.corners - cells;
            camp.trim(kernel);
        }
        camp
    }

    /// Drops cells that no chain of pieces leads to, and pieces that fit nowhere.
    #[inline(always)]
    pub fn trim<K: Kernel>(&mut self, kernel: K) {
        kernel.outlined(
            #[inline(always)]
            || {
                let mut room = kernel.load(self.room);
                if !self.hand.contains(Piece::MONOMINO) {
                    room = if self.hand.contains(DOMINO) {
                        room & room.beside()
                    } else {
                        in_threes(room)
                    };
                }
                room = flood(kernel.load(self.corners), room);
                let stencil = Stencil::new(room);
                let mut fitting = 0;
                each_piece(
                    self.hand,
                    #[inline(always)]
                    |piece| {
                        let mut any = kernel.empty();
                        each_shape(
                            piece,
                            #[inline(always)]
                            |shape| {
                                any = any | stencil.holds(shape);
                            },
                        );
                        fitting |= u32::from(!any.is_empty()) << piece.index();
                    },
                );
                if fitting == 0 {
                    room = kernel.empty();
                }
                self.room = room.store();
                self.corners = (kernel.load(self.corners) & room).store();
                self.may_finish &= fitting == self.hand.bits();
                self.hand = Hand::from_bits(fitting);
            },
        );
    }

    /// The key of the room, the corners and the hand.
    #[inline(always)]
    pub fn key(&self) -> Key {
        Key::new(self.room.words(), self.corners.words(), self.hand.bits().into())
    }
}

/// The cells of `room` that edges join to at least two others.
#[inline(always)]
fn in_threes<P: Plane>(room: P) -> P {
    let [left, right] = [room.shift(-1, 0), room.shift(1, 0)];
    let [up, down] = [room.shift(0, -1), room.shift(0, 1)];
    let middles = room & (left & right | up & down | (left | right) & (up | down));
    middles | room & middles.beside()
}

/// The cells of `room` that edge and corner steps within it join to `seeds`.
#[inline(always)]
fn flood<P: Plane>(seeds: P, room: P) -> P {
    let mut reached = seeds & room;
    loop {
        let next = (reached.around() & room).around() & room;
        if (next - reached).is_empty() {
            return reached;
        }
        reached = next;
    }
}
