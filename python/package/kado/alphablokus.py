"""The 17,837 actions of AlphaBlokus: 196 cells times 91 shapes, and a pass.

There a placement is `(14 * y + x) * 91 + shape`, for the top left cell of its bounding box, with x
and y from 0 at the bottom left. 4,107 of the numbers would put a piece off the board.

>>> wide_policy[kado.alphablokus.encode(np.arange(kado.ACTIONS))] = policy  # doctest: +SKIP
"""

from functools import cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kado import _kado
from kado._symmetry import look_up

__all__ = ["ACTIONS", "PASS", "decode", "encode"]

ACTIONS: Final = 17_837
PASS: Final = ACTIONS - 1

# Its pieces in its order, each in its first orientation, as the last half of a code.
_PIECES: Final = "a0 b0 d0 c0 e0 f1 i0 h0 g6 t2 j0 k1 l4 m4 p4 n2 q1 r2 u0 o1 s3"

_Shape: TypeAlias = frozenset[tuple[int, int]]


def encode(actions: ArrayLike) -> NDArray[np.int64]:
    """The AlphaBlokus action for each of Kado's."""
    return look_up(_encoding(), actions)


def decode(actions: ArrayLike) -> NDArray[np.int64]:
    """Kado's action for each of AlphaBlokus's, or -1 if the piece would lie off the board."""
    return look_up(_decoding(), actions)


def _corner_and_shape(cells: list[tuple[int, int]]) -> tuple[int, int, _Shape]:
    top, left = map(min, zip(*cells, strict=True))
    return top, left, frozenset((row - top, column - left) for row, column in cells)


def _shape_numbers() -> dict[_Shape, int]:
    """Each piece turns anticlockwise, and then its mirror image does. Repeats get no number."""
    numbers: dict[_Shape, int] = {}
    for piece in _PIECES.split():
        upright = _kado.cells(f"77{piece}")
        for cells in (upright, [(row, -column) for row, column in upright]):
            for _ in range(4):
                numbers.setdefault(_corner_and_shape(cells)[2], len(numbers))
                cells = [(-column, row) for row, column in cells]
    return numbers


@cache
def _encoding() -> NDArray[np.int64]:
    numbers = _shape_numbers()
    table = np.full(_kado.ACTIONS, PASS, np.int64)
    for action in range(_kado.PASS):
        top, left, shape = _corner_and_shape(_kado.cells(action))
        table[action] = (14 * (13 - top) + left) * len(numbers) + numbers[shape]
    return table


@cache
def _decoding() -> NDArray[np.int64]:
    table = np.full(ACTIONS, -1, np.int64)
    table[_encoding()] = np.arange(_kado.ACTIONS)
    return table
