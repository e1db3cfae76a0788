"""Training data: positions with Kado's opinion of them, and how their games ended."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kado import _kado
from kado._kado import Board
from kado._records import StrPath, read


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Positions of games, without those of a blocked side. Each array has a row for each.

    Planes, masks and whole policies are large, so they are made on request: index the set first, as
    in `data[:256].planes()`. Values are for the side to move.
    """

    games: list[Board]
    game: NDArray[np.int64]
    """The index in `games`."""
    ply: NDArray[np.int64]
    """The number of moves played before the position."""
    played: NDArray[np.int64]
    """The action that the game went on with."""
    best: NDArray[np.int64]
    """The action that Kado's search chose."""
    value: NDArray[np.float32]
    """The final margin that the search expected."""
    margin: NDArray[np.float32]
    """The final margin of the game, or NaN if it was not played out."""
    top_actions: NDArray[np.int16]
    """The likeliest actions of Kado's policy, filled up with the pass."""
    top_probabilities: NDArray[np.float32]
    """Their probabilities, scaled to a sum of 1."""

    @property
    def outcome(self) -> NDArray[np.float32]:
        """1 for a win, 0 for a draw and -1 for a loss, or NaN if the game was not played out."""
        return np.sign(self.margin)

    def planes(self) -> NDArray[np.uint8]:
        """`Board.planes` of each position."""
        return _kado.planes_at(self.games, self.game, self.ply)

    def legal_mask(self) -> NDArray[np.bool_]:
        """`Board.legal_mask` of each position."""
        return _kado.masks_at(self.games, self.game, self.ply)

    def policy(self) -> NDArray[np.float32]:
        """For each position, a probability for every action."""
        policy = np.zeros((len(self), _kado.ACTIONS), np.float32)
        np.put_along_axis(policy, self.top_actions, self.top_probabilities, axis=1)
        return policy

    def board(self, index: int) -> Board:
        """One position, with the moves that led to it."""
        board: Board = self.games[self.game[index]].copy()
        for _ in board.moves[self.ply[index] :]:
            board.undo()
        return board

    def __len__(self) -> int:
        return len(self.game)

    def __getitem__(self, rows: int | slice | list[int] | NDArray[Any]) -> "Dataset":
        """The positions that an index, a slice, an array of indices or a mask picks."""
        picked = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        columns = (getattr(self, field.name)[picked] for field in fields(self)[1:])
        return Dataset(self.games, *columns)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} positions>"


def self_play(
    games: int,
    *,
    nodes: int = 200,
    seed: int | None = None,
    top: int = 32,
    threads: int | None = None,
) -> Dataset:
    """New, varied games of Kado against itself at about `nodes` a move, played on all cores.

    `top` is how many of the policy's probabilities are kept. A seed gives the same games on any
    number of threads.
    """
    return Dataset(*_kado.self_play(games, nodes, seed, top, threads))


def dataset(
    source: StrPath | Board | Iterable[Board],
    *,
    nodes: int = 1000,
    limit: int | None = None,
    top: int = 32,
    threads: int | None = None,
) -> Dataset:
    """The first `limit` games of a record, a result folder, a training folder or some boards.

    Each position is searched with `nodes`, on all cores; a training folder has its own values.
    `top` is how many of the policy's probabilities are kept.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")
    if isinstance(source, str | PathLike):
        if Path(source, "games").is_dir():
            return Dataset(*_kado.read_training_folder(source, limit, top, threads))
        source = read(source)
    boards = [source] if isinstance(source, Board) else list(itertools.islice(source, limit))
    return Dataset(*_kado.label_games(boards, nodes, top, threads))
