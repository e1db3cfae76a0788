//! `Board`.

use kado_rules::record::{self, Record, Tag};
use kado_rules::{BySide, Game, Move, Piece, Position, Rules, Side, Start};
use kado_view::Diagram;
use numpy::{Element, PyArray1, PyArrayDyn};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use super::args::{self, value_error};
use super::arrays::{self, Array, Out};
use super::moves::{self, PyMove};
use crate::{actions, planes};

/// A game of Blokus Duo.
///
/// `moves` is a text of codes or Pentobi's lists of cells, a sequence of moves, or a diagram: 14 rows
/// of X, O and dots. Forced passes may be left out. `rules` is "gpcc", "official" or "icfpt". `start`
/// is the first side's start cell, "55" or "aa", for a board with no moves yet. `to_move` overrides
/// the side that a diagram implies. Boards are equal if their positions are.
#[pyclass(module = "kado", subclass, from_py_object)]
#[derive(Clone)]
pub struct Board(Box<Record>);

/// What a pickle holds: a record, the name of its rules, and attributes.
type State<'py> = (Bound<'py, PyAny>, String, Option<Bound<'py, PyAny>>);

impl Board {
    pub fn of(game: Game) -> Self {
        Self(Box::new(Record::new(game)))
    }

    pub const fn record(&self) -> &Record {
        &self.0
    }

    pub const fn game(&self) -> &Game {
        &self.0.game
    }

    pub const fn position(&self) -> &Position {
        self.0.game.position()
    }

    fn diagram(&self) -> Diagram<'_> {
        Diagram::of(self.game()).names(BySide::from_fn(|side| self.0.player(side)))
    }

    fn side_or_mover(&self, side: Option<i64>) -> PyResult<Side> {
        side.map_or(Ok(self.position().to_move()), args::side)
    }
}

/// An error, unless `mv` is legal in `position`.
pub fn check(position: &Position, mv: Move) -> PyResult<()> {
    position.check(mv).map_err(|rule| value_error(format!("{mv} is illegal: {rule}")))
}

/// [`arrays::prepare`] for an array so small that the quickest way to make it is safe.
fn small<'py, T: Element>(
    py: Python<'py>,
    out: Out<'_, 'py>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    if out.is_none() {
        Ok(PyArrayDyn::zeros(py, shape, false))
    } else {
        arrays::prepare(py, out, shape)
    }
}

fn text_of(moves: &Bound<'_, PyAny>) -> PyResult<String> {
    if moves.is_instance_of::<PyString>() {
        return moves.extract();
    }
    if moves.is_instance_of::<PyBytes>() {
        return Err(PyTypeError::new_err("moves are a str or a sequence of moves, not bytes"));
    }
    // No game is longer, and the iterator might never end.
    let moves = moves.try_iter()?.take(100);
    moves.map(|mv| Ok(format!("{} ", mv?.extract::<PyMove>()?.0))).collect()
}

/// The board that `text` shows, if it is a diagram.
fn from_diagram(text: &str, rules: Option<Rules>, to_move: Option<i64>) -> PyResult<Option<Board>> {
    let to_move = to_move.map(args::side).transpose()?;
    let drawn = (!text.is_empty()).then(|| record::normalize(text));
    let drawn = drawn.transpose().map_err(value_error)?;
    let Some(mut diagrams) = drawn.as_ref().and_then(|it| record::diagrams(it, rules, to_move))
    else {
        return to_move.map_or(Ok(None), |_| Err(value_error("to_move is only for a diagram")));
    };
    let first = diagrams.next().transpose().map_err(value_error)?;
    if diagrams.next().is_some() {
        return Err(value_error("the text has several diagrams: kado.parse reads them all"));
    }
    Ok(first.map(|record| Board(Box::new(record))))
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (moves = None, rules = None, *, start = "55", to_move = None))]
    #[pyo3(text_signature = "(moves='', rules='gpcc', *, start='55', to_move=None)")]
    fn new(
        moves: Option<&Bound<'_, PyAny>>,
        rules: Option<&str>,
        start: &str,
        to_move: Option<i64>,
    ) -> PyResult<Self> {
        let rules = rules.map(args::parsed).transpose()?;
        let start = match start {
            "55" => Start::TopLeft,
            "aa" => Start::BottomRight,
            _ => return Err(value_error(format!("start must be '55' or 'aa', not {start:?}"))),
        };
        let text = moves.map(text_of).transpose()?.unwrap_or_default();
        if let Some(drawn) = from_diagram(&text, rules, to_move)? {
            return Ok(drawn);
        }
        let rules = rules.unwrap_or(Rules::Gpcc);
        let game = record::read_moves(&text, rules).map_err(value_error)?;
        Ok(Self::of(if game.moves().is_empty() { Game::new(rules, start) } else { game }))
    }

    /// Plays a code, a list of cells or an action. `ValueError` names the rule that it breaks.
    fn play(&mut self, r#move: PyMove) -> PyResult<()> {
        check(self.position(), r#move.0)?;
        self.0.tags.remove(&Tag::Result);
        self.0.game.play(r#move.0).map_err(value_error)
    }

    /// Takes back the last move, which may be a pass, and returns it.
    fn undo(&mut self) -> PyResult<PyMove> {
        let (&last, before) = (self.game().moves().split_last())
            .ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        self.0.truncate(before.len());
        Ok(PyMove(last))
    }

    /// An independent board with the same game.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// Whether `play` would take the move. That includes a pass by choice, if the rules allow one.
    fn is_legal(&self, r#move: PyMove) -> bool {
        self.position().check(r#move.0).is_ok()
    }

    /// The codes of the placements, in the order of their actions.
    ///
    /// A blocked side has only the pass, "0000", and a finished game has nothing.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let codes = moves::codes(py);
        PyList::new(py, actions::legal(self.position()).into_iter().map(|action| &codes[action]))
    }

    /// `legal_moves` as an array of actions.
    fn legal_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let actions = actions::legal(self.position());
        PyArray1::from_iter(py, actions.into_iter().map(|action| action as i64))
    }

    /// For each action, whether it is among `legal_moves`.
    #[pyo3(signature = (*, out = None))]
    fn legal_mask<'py>(&self, py: Python<'py>, out: Out<'_, 'py>) -> PyResult<Array<'py, bool>> {
        let mask = small(py, out, &[actions::COUNT])?;
        arrays::fill(&mask, |mask| actions::write_mask(self.position(), mask))?;
        Ok(mask)
    }

    /// The position as 0 and 1 by row, column and channel, as `side` or else the mover sees it.
    ///
    /// Its channels and the opponent's are 0 and 1 for the squares, 2 and 3 for the corners, 4 and
    /// 5 for the cells still in reach, and 6-26 and 27-47 for the pieces a to u in hand.
    #[pyo3(signature = (side = None, *, out = None))]
    fn planes<'py>(
        &self,
        py: Python<'py>,
        side: Option<i64>,
        out: Out<'_, 'py>,
    ) -> PyResult<Array<'py, u8>> {
        let (viewer, array) = (self.side_or_mover(side)?, small(py, out, &planes::SHAPE)?);
        arrays::fill(&array, |array| planes::write(self.position(), viewer, array))?;
        Ok(array)
    }

    /// The letters of the pieces that `side`, or else the mover, has left.
    #[pyo3(signature = (side = None))]
    fn hand(&self, side: Option<i64>) -> PyResult<String> {
        Ok(self.position().hand(self.side_or_mover(side)?).iter().map(Piece::letter).collect())
    }

    /// A key for dictionaries, which transpositions share.
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let position = self.position();
        let words = Side::BOTH.into_iter().flat_map(|side| position.squares(side).words());
        let mut key: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        key.extend([position.to_move() as u8, position.passes(), position.rules() as u8]);
        key.extend([position.start(Side::First) as u8, position.margin() as u8]);
        PyBytes::new(py, &key)
    }

    /// The image of the game under one of `kado.SYMMETRIES`.
    fn transformed(&self, symmetry: i64) -> PyResult<Self> {
        let symmetry = args::symmetry(symmetry)?;
        let image = symmetry.cell(Start::TopLeft.cell());
        if Start::BOTH.iter().all(|start| start.cell() != image) {
            return Err(value_error("only the symmetries 0, 3, 4 and 7 keep the start cells"));
        }
        let mut game = Game::from_position(self.game().initial().transformed(symmetry));
        for &mv in self.game().moves() {
            game.replay(symmetry.apply(mv)).map_err(value_error)?;
        }
        Ok(Self::of(game))
    }

    /// The game as a .blksgf, which Pentobi opens.
    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }

    /// The game as a list of codes, with its names and comments.
    fn to_codes(&self) -> PyResult<String> {
        record::write_codes(std::slice::from_ref(&self.0)).map_err(value_error)
    }

    /// A picture of the board and the hands.
    fn svg(&self) -> String {
        self.diagram().svg()
    }

    /// The codes played, with passes.
    #[getter]
    fn moves(&self) -> Vec<PyMove> {
        moves::list(self.game().moves())
    }

    /// 0 for the first side, or 1. A blocked side is still to move, until its pass is played.
    #[getter]
    const fn to_move(&self) -> usize {
        self.position().to_move() as usize
    }

    /// The points of the first side and of the second.
    #[getter]
    fn score(&self) -> (i32, i32) {
        Side::BOTH.map(|side| self.position().score(side)).into()
    }

    /// Whether the game is over.
    #[getter]
    fn finished(&self) -> bool {
        self.position().is_finished()
    }

    /// The side that has won on the board; None for a draw or an unfinished game.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.position().leader().filter(|_| self.finished()).map(|side| side as usize)
    }

    /// The name of the rule set.
    #[getter]
    const fn rules(&self) -> &'static str {
        self.position().rules().name()
    }

    /// The names of the first side and of the second, for records and pictures.
    #[getter]
    fn players(&self) -> (Option<&str>, Option<&str>) {
        Side::BOTH.map(|side| self.0.player(side)).into()
    }

    #[setter]
    fn set_players(&mut self, players: [Option<String>; 2]) {
        for (side, name) in Side::BOTH.into_iter().zip(players) {
            match name {
                Some(name) => self.0.tags.insert(Tag::player(side), name),
                None => self.0.tags.remove(&Tag::player(side)),
            };
        }
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.position() == other.position()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    /// The state is a record, which every later version reads, and any attributes of a subclass.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, board) = (slf.py(), slf.try_borrow()?);
        let state = (board.0.to_sgf(), board.rules(), slf.getattr_opt("__dict__")?);
        (py.import("copyreg")?.getattr("__newobj__")?, (slf.get_type(),), state).into_pyobject(py)
    }

    fn __setstate__(slf: &Bound<'_, Self>, state: State<'_>) -> PyResult<()> {
        let (record, rules, attributes) = state;
        *slf.try_borrow_mut()? = parse(&record, Some(&rules))?.swap_remove(0);
        if let Some(attributes) = attributes {
            slf.getattr("__dict__")?.call_method1("update", (attributes,))?;
        }
        Ok(())
    }

    fn __repr__(&self) -> String {
        let (game, rules) = (self.game(), self.rules());
        let codes = kado_rules::codes(game.moves());
        let start = game.initial().start(Side::First);
        if *game.initial() != Position::new(game.initial().rules(), start) {
            format!("<Board from a setup, then '{}', rules='{rules}'>", codes.join(" "))
        } else if codes.is_empty() && start == Start::BottomRight {
            format!("Board('', rules='{rules}', start='aa')")
        } else {
            format!("Board('{}', rules='{rules}')", codes.join(" "))
        }
    }

    fn __str__(&self) -> String {
        self.diagram().to_string()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }
}

/// The games in the text or bytes of a record: codes, diagrams, a .blksgf or a games.jsonl.
///
/// `rules` overrides the record's rule set. `ValueError` gives the line and the cause of a fault.
#[pyfunction]
#[pyo3(signature = (record, rules = None))]
pub fn parse(record: &Bound<'_, PyAny>, rules: Option<&str>) -> PyResult<Vec<Board>> {
    let rules = rules.map(args::parsed).transpose()?;
    let text = if let Ok(bytes) = record.cast::<PyBytes>() {
        record::decode(bytes.as_bytes()).map_err(value_error)?.into_owned()
    } else if let Ok(text) = record.cast::<PyString>() {
        record::normalize(text.to_str()?).map_err(value_error)?.into_owned()
    } else {
        let found = record.get_type().name()?;
        return Err(PyTypeError::new_err(format!("a record is a str or bytes, not {found}")));
    };
    let board = |game: Result<Record, _>| {
        record.py().check_signals()?;
        game.map(|record| Board(Box::new(record))).map_err(value_error)
    };
    record::games(&text, rules).map(board).collect()
}
