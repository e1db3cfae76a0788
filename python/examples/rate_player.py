"""Rates a player by a round robin with Kado's first levels. Put your own in place of `choose`."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from starter_bot import choose

import kado

GAMES = 20  # for each two players, with each colour


def ratings(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Elo by the Bradley-Terry model, from the points that each row took from each column."""
    points = points + 0.5 / len(points)  # a little of a draw keeps every rating finite
    games, strength = points + points.T, np.ones(len(points))
    for _ in range(5000):
        strength = points.sum(1) / (games / np.add.outer(strength, strength)).sum(1)
    return np.asarray(400 * np.log10(strength / strength[0]))


players: dict[str, kado.Player] = {
    f"level {level}": kado.Engine(level, seed=level, hash=4) for level in range(1, 5)
}
players["yours"] = choose
points = np.zeros((len(players), len(players)))
for (i, first), (j, second) in permutations(enumerate(players.values()), 2):
    for _ in range(GAMES):
        winner = kado.play_game(first, second).winner
        point = 0.5 if winner is None else 1 - winner
        points[i, j] += point
        points[j, i] += 1 - point

elo = ratings(points)
for name, rating, taken in zip(list(players)[:-1], elo, points[-1], strict=False):
    print(f"against {name}, rated {rating:5.0f}: {taken:4.1f} of {2 * GAMES}")
print(f"rating: {elo[-1]:.0f} Elo, where level 1 is 0")
