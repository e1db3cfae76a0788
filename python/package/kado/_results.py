"""What an `Engine` answers. Margins are in squares, for the side to move."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Choice:
    """A move, and what stands behind it. The margin is exact if it is `proven`."""

    move: str
    margin: float
    proven: bool
    stage: Literal["book", "search", "solver", "mirror", "forced"]
    depth: int
    nodes: int


@dataclass(frozen=True, slots=True)
class Line:
    """One move of an analysis. `line` is the expected play, beginning with the move."""

    move: str
    margin: float
    proven: bool
    book: bool
    line: list[str]


@dataclass(frozen=True, slots=True)
class Analysis:
    """The best moves, best first. There is none if the game is over.

    `complete` is False if a limit cut the list short, so that a better move may be missing.
    """

    lines: list[Line]
    depth: int
    nodes: int
    complete: bool


@dataclass(frozen=True, slots=True)
class Solution:
    """What is proven of a position.

    The margin lies from `lower` to `upper`, and `best` achieves `lower`. `margin` and `outcome` are
    None while unproven, and `best` if the game is over.
    """

    margin: int | None
    outcome: Literal["win", "draw", "loss"] | None
    best: str | None
    line: list[str]
    lower: int
    upper: int
    nodes: int


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """A move beside the best one. `ply` counts from 1, and `mark` is "", "?!", "?" or "??"."""

    ply: int
    side: int
    move: str
    margin: float
    best: str
    loss: float
    proven: bool
    mark: str


@dataclass(frozen=True, slots=True)
class Review:
    """A game, move by move.

    `turning_point` is the ply that most harmed a side that did not win. After `certain_from` moves,
    every position is proven to have the game's result.
    """

    moves: list[ReviewedMove]
    turning_point: int | None
    certain_from: int | None
