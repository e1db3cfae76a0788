"""A player's strength, on the scale of Kado's levels."""

import math
import random
from dataclasses import dataclass
from functools import cache
from typing import Final

import numpy as np

from kado._bot import Player, play_game
from kado._kado import OPENINGS, Board, Engine

LEVEL_RATINGS: Final = {1: 170, 2: 440, 3: 770, 4: 1020, 5: 1400, 6: 1890, 7: 2270, 8: 2610}
"""The Elo of Kado's levels, where a random player has 0."""

# The ratings that a player may get. Against a level, one beyond them wins or loses every game.
_SCALE: Final = np.arange(-400.0, 3400.0)


@dataclass(frozen=True, slots=True)
class Rating:
    """A player's Elo, with the half width of its 95% interval.

    The interval takes the levels' own ratings to be exact. `scores` has the points and the games
    against each level that the player met.
    """

    elo: float
    error: float
    scores: dict[int, tuple[float, int]]

    def __str__(self) -> str:
        return f"{self.elo:.0f} ± {self.error:.0f} Elo"


def openings(count: int, rules: str = "gpcc", *, seed: int | None = None) -> list[Board]:
    """Distinct balanced openings of four plies, from the 5,000 that `kado match` plays."""
    lines = _openings()
    if not 0 <= count <= len(lines):
        raise ValueError(f"count must be from 0 to {len(lines)}, not {count}")
    return [Board(line, rules) for line in random.Random(seed).sample(lines, count)]


def rate(player: Player, games: int = 100, *, seed: int | None = None) -> Rating:
    """The rating of `player`, from pairs of games against whichever level is nearest to it so far.

    The games are as those that rated the levels: official rules, balanced openings and no book.
    """
    if not 2 <= games <= 2 * len(_openings()) or games % 2:
        raise ValueError(f"games must be even, and from 2 to {2 * len(_openings())}, not {games}")
    rng, scores = random.Random(seed), dict[int, tuple[float, int]]()
    level = 3
    for opening in openings(games // 2, "official", seed=seed):
        points, played = scores.get(level, (0.0, 0))
        for side in (0, 1):
            engine = Engine(
                level, seed=rng.getrandbits(64), book=False, hash=4 if level < 7 else 64
            )
            first, second = (player, engine) if side == 0 else (engine, player)
            winner = play_game(first, second, opening).winner
            points += 0.5 if winner is None else winner == side
        scores[level] = (points, played + 2)
        rating = _estimate(scores)
        # One level at a time, so that a lucky start does not lead to the slow ones.
        near = [it for it in LEVEL_RATINGS if abs(it - level) <= 1]
        level = min(near, key=lambda it: abs(LEVEL_RATINGS[it] - rating.elo))
    return rating


@cache
def _openings() -> list[str]:
    return [line for line in OPENINGS.splitlines() if not line.startswith("#")]


def _estimate(scores: dict[int, tuple[float, int]]) -> Rating:
    """The mean and spread of the rating by the logistic model, from an even prior on the scale."""
    evidence = np.zeros_like(_SCALE)
    for level, (points, games) in scores.items():
        lead = (_SCALE - LEVEL_RATINGS[level]) * math.log(10) / 400
        evidence += points * lead - games * np.logaddexp(0, lead)
    weights = np.exp(evidence - evidence.max())
    elo = float(np.average(_SCALE, weights=weights))
    variance = float(np.average((_SCALE - elo) ** 2, weights=weights))
    return Rating(elo, 1.96 * math.sqrt(variance), dict(sorted(scores.items())))
