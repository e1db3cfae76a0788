//! The 91 distinct orientations of the pieces, worked out at compile time.

use crate::{Piece, Symmetry};

/// A step of `(dx, dy)` cells, with y growing downward.
pub type Offset = (i8, i8);

/// The squares of each piece in orientation 0, other than its anchor at `(0, 0)`.
const OUTLINES: [&[Offset]; Piece::COUNT] = [
    &[],
    &[(0, 1)],
    &[(0, -1), (0, 1)],
    &[(0, -1), (1, 0)],
    &[(0, -1), (0, 1), (0, 2)],
    &[(0, -1), (0, 1), (-1, 1)],
    &[(0, -1), (1, 0), (0, 1)],
    &[(1, 0), (0, 1), (1, 1)],
    &[(-1, 0), (0, 1), (1, 1)],
    &[(0, -1), (0, 1), (0, -2), (0, 2)],
    &[(0, -1), (0, 1), (0, -2), (-1, 1)],
    &[(0, -1), (-1, 0), (0, -2), (-1, 1)],
    &[(0, -1), (0, 1), (-1, 0), (-1, 1)],
    &[(0, -1), (0, 1), (-1, -1), (-1, 1)],
    &[(0, -1), (0, 1), (1, 0), (0, 2)],
    &[(0, -1), (0, 1), (-1, 1), (1, 1)],
    &[(0, -1), (1, 0), (0, -2), (2, 0)],
    &[(0, -1), (1, 0), (-1, -1), (1, 1)],
    &[(-1, 0), (1, 0), (-1, -1), (1, 1)],
    &[(-1, 0), (1, 0), (0, 1), (-1, -1)],
    &[(0, -1), (0, 1), (-1, 0), (1, 0)],
];

/// A piece in one orientation. Of the orientations that look alike, only the lowest is a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(u8);

#[derive(Clone, Copy)]
struct Geometry {
    piece: Piece,
    orientation: Symmetry,
    /// The anchor first. A piece of under five squares repeats it at the end.
    offsets: [Offset; 5],
    /// The top left of the bounding box, from the anchor.
    origin: Offset,
    /// The squares within the bounding box, eight bits to a row.
    picture: u64,
}

impl Geometry {
    const fn new(piece: Piece, orientation: Symmetry, outline: &[Offset]) -> Self {
        let mut offsets = [(0, 0); 5];
        let mut origin = (0, 0);
        let mut i = 0;
        while i < outline.len() {
            let (x, y) = orientation.offset(outline[i]);
            origin =
                (if x < origin.0 { x } else { origin.0 }, if y < origin.1 { y } else { origin.1 });
            i += 1;
            offsets[i] = (x, y);
        }
        let mut picture = 0;
        i = 0;
        while i < offsets.len() {
            picture |= 1 << ((offsets[i].1 - origin.1) * 8 + offsets[i].0 - origin.0);
            i += 1;
        }
        Self { piece, orientation, offsets, origin, picture }
    }
}

struct Catalogue {
    geometry: [Geometry; Shape::COUNT],
    /// Piece `i` owns the shapes from `first[i]` up to `first[i + 1]`.
    first: [u8; Piece::COUNT + 1],
}

impl Catalogue {
    const fn new() -> Self {
        let mut geometry = [Geometry::new(Piece::MONOMINO, Symmetry::IDENTITY, &[]); Shape::COUNT];
        let mut first = [0; Piece::COUNT + 1];
        let mut count = 0;
        let mut i = 0;
        while i < Piece::COUNT * 8 {
            let piece = i / 8;
            let next =
                Geometry::new(Piece::from_index(piece), Symmetry::ALL[i % 8], OUTLINES[piece]);
            let mut twin = first[piece] as usize;
            while twin < count && geometry[twin].picture != next.picture {
                twin += 1;
            }
            if twin == count {
                geometry[count] = next;
                count += 1;
            }
            first[piece + 1] = count as u8;
            i += 1;
        }
        assert!(count == Shape::COUNT);
        Self { geometry, first }
    }
}

// A constant, not a static, so that look-ups by a known shape fold away in other crates too.
const CATALOGUE: &Catalogue = &Catalogue::new();

/// For each shape and symmetry, the result of [`Shape::turned`].
static TURNS: [[(Shape, Offset); 8]; Shape::COUNT] = {
    let mut turns = [[(Shape(0), (0, 0)); 8]; Shape::COUNT];
    let mut i = 0;
    while i < Shape::COUNT * 8 {
        let from = &CATALOGUE.geometry[i / 8];
        let image = Geometry::new(from.piece, Symmetry::ALL[i % 8], from.offsets.split_at(1).1);
        let mut twin = 0;
        while CATALOGUE.geometry[twin].picture != image.picture {
            twin += 1;
        }
        let origin = CATALOGUE.geometry[twin].origin;
        turns[i / 8][i % 8] =
            (Shape(twin as u8), (image.origin.0 - origin.0, image.origin.1 - origin.1));
        i += 1;
    }
    turns
};

impl Shape {
    /// How many shapes there are.
    pub const COUNT: usize = 91;

    /// The shape with this [`Shape::index`].
    #[inline(always)]
    pub const fn new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index)
    }

    /// The piece in orientation 0.
    #[inline(always)]
    pub const fn upright(piece: Piece) -> Self {
        Self(CATALOGUE.first[piece.index()])
    }

    /// The piece's `n`th shape, if it has that many.
    #[inline(always)]
    pub const fn nth(piece: Piece, n: u8) -> Option<Self> {
        let index = CATALOGUE.first[piece.index()] + n;
        if index < CATALOGUE.first[piece.index() + 1] { Some(Self(index)) } else { None }
    }

    /// The one to eight shapes of `piece`.
    #[inline(always)]
    pub fn of(piece: Piece) -> impl Iterator<Item = Self> + Clone {
        (CATALOGUE.first[piece.index()]..CATALOGUE.first[piece.index() + 1]).map(Self)
    }

    /// 0 to 90, by piece and then by orientation.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    const fn geometry(self) -> &'static Geometry {
        &CATALOGUE.geometry[self.index()]
    }

    /// The piece that this is a shape of.
    #[inline(always)]
    pub const fn piece(self) -> Piece {
        self.geometry().piece
    }

    /// The lowest orientation that gives this shape.
    pub const fn orientation(self) -> Symmetry {
        self.geometry().orientation
    }

    /// The squares, from the anchor, which comes first and fills the list up to five.
    /// None is more than two edge steps away.
    #[inline(always)]
    pub const fn offsets(self) -> [Offset; 5] {
        self.geometry().offsets
    }

    /// The top left of the bounding box, from the anchor.
    #[inline(always)]
    pub(crate) const fn origin(self) -> Offset {
        self.geometry().origin
    }

    /// The image under `symmetry`, and the step from the old anchor's image to the new anchor.
    pub(crate) fn turned(self, symmetry: Symmetry) -> (Self, Offset) {
        TURNS[self.index()][usize::from(symmetry.number())]
    }
}
