//! A position as a network's input: rows × columns × channels of 0 and 1, from the top left.

use kado_rules::{Cell, Piece, Position, Side};

const SPAN: usize = Cell::SPAN as usize;
/// Squares, corners and reach, for each side. The two hands follow, a channel for each piece.
const CELL_CHANNELS: usize = 6;
const CHANNELS: usize = CELL_CHANNELS + 2 * Piece::COUNT;

/// The shape of one position's planes.
pub const SHAPE: [usize; 3] = [SPAN, SPAN, CHANNELS];
/// The number of entries in that shape.
pub const LEN: usize = SPAN * SPAN * CHANNELS;

/// The row and the column of `cell`, from 0.
pub fn index(cell: Cell) -> (usize, usize) {
    (usize::from(cell.y() - 1), usize::from(cell.x() - 1))
}

/// Overwrites `planes`, of [`LEN`] entries. In each pair of channels, that of `viewer` is first.
pub fn write(position: &Position, viewer: Side, planes: &mut [u8]) {
    let sides = [viewer, !viewer];
    let mut hands = [0; CHANNELS];
    for (order, side) in sides.into_iter().enumerate() {
        for piece in position.hand(side) {
            hands[CELL_CHANNELS + order * Piece::COUNT + piece.index()] = 1;
        }
    }
    let (cells, _) = planes.as_chunks_mut();
    cells.fill(hands);
    for (order, side) in sides.into_iter().enumerate() {
        let sets = [position.squares(side), position.corners(side), position.reach(side)];
        for (pair, set) in sets.into_iter().enumerate() {
            for (row, column) in set.iter().map(index) {
                cells[row * SPAN + column][2 * pair + order] = 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, record};

    use super::*;

    #[test]
    fn each_channel_has_its_cells_or_its_piece() {
        let game = record::read_moves("55b0", Rules::Gpcc).unwrap();
        let mut planes = [9; LEN];
        write(game.position(), Side::Second, &mut planes);
        let count = |channel| planes.iter().skip(channel).step_by(CHANNELS).sum::<u8>();
        assert_eq!([0, 1, 2, 3, 4, 5].map(count), [0, 2, 1, 4, 194, 188]);
        assert_eq!([7, 27, 28].map(count), [196, 196, 0]);
        assert_eq!(planes[(5 * SPAN + 4) * CHANNELS + 1], 1, "row 6 of column 5");
    }
}
