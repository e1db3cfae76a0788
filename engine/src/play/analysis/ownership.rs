//! Who is likely to cover each cell by the end of the game.

use kado_rules::{Cell, Position, Side};

use super::Analysis;
use super::playout::Playout;
use crate::{Engine, Stop};

const SPAN: usize = Cell::SPAN as usize;
/// The playouts that are averaged. A cell's value then has a standard error of at most 0.1.
const PLAYOUTS: usize = 96;
/// A stop cuts them down to no fewer than this.
const FEWEST_PLAYOUTS: usize = 12;
/// A playout follows the search's line for up to this many plies.
const SEARCHED_PLIES: usize = 6;

/// For each cell, the chance that the first side covers it in the end, less the chance that the
/// second does. A cell near 0 is either contested or likely to stay empty.
///
/// ```
/// use kado_engine::{Engine, Limits, Options, Stop};
/// use kado_rules::{Rules, record};
///
/// let game = record::read_moves("56t4 a9t0", Rules::Gpcc)?;
/// let (limits, stop) = (Limits { nodes: Some(1000), ..Limits::default() }, Stop::new());
/// let mut engine = Engine::new(Options::default());
/// let analysis = engine.analyze(game.position(), 1, &limits, &stop, |_| {});
/// let ownership = engine.ownership(game.position(), &analysis, &stop);
/// assert_eq!((ownership.rows()[4][4], ownership.at("j5".parse()?)), (1.0, -1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ownership([[f32; SPAN]; SPAN]);

impl Ownership {
    /// The value of `cell`, from 1 for surely the first side's to −1 for surely the second's.
    pub const fn at(&self, cell: Cell) -> f32 {
        self.0[cell.y() as usize - 1][cell.x() as usize - 1]
    }

    /// The values by row and column, from the top left.
    pub const fn rows(&self) -> &[[f32; SPAN]; SPAN] {
        &self.0
    }

    /// The mean over these final positions.
    fn of(ends: &[Position]) -> Self {
        let mut sums = [[0.0; SPAN]; SPAN];
        for end in ends {
            for (side, sign) in [(Side::First, 1.0), (Side::Second, -1.0)] {
                for cell in end.squares(side) {
                    sums[usize::from(cell.y()) - 1][usize::from(cell.x()) - 1] += sign;
                }
            }
        }
        Self(sums.map(|row| row.map(|sum| sum / ends.len() as f32)))
    }
}

impl Engine {
    /// The ownership after the best move of `analysis`, which must be of `position`.
    ///
    /// If that move is proven, it is the board at the end of its line. Otherwise it is the mean of
    /// quick playouts that begin with the line, which take some 16 ms whatever the limits were.
    pub fn ownership(
        &mut self,
        position: &Position,
        analysis: &Analysis,
        stop: &Stop,
    ) -> Ownership {
        let best = analysis.lines.first();
        let line = best.map_or(&[][..], |best| &best.line);
        let mut rng = Playout::rng();
        if best.is_some_and(|best| best.proven) {
            let Playout { moves, end } = self.play_out(position, line, &mut rng);
            if moves.len() == line.len() {
                return Ownership::of(&[end]);
            }
        }
        let counts = (0..PLAYOUTS).take_while(|&done| done < FEWEST_PLAYOUTS || !stop.is_stopped());
        // The further along the line, the less sure a move is, and the fewer playouts keep to it.
        let kept = counts.map(|done| &line[..line.len().min(1 + done % SEARCHED_PLIES)]);
        let ends: Vec<_> = kept.map(|line| self.play_out(position, line, &mut rng).end).collect();
        Ownership::of(&ends)
    }
}
