"""Fits a small policy to Kado's, with NumPy alone, and plays it against a random player.

Each cell gets a score from the 3 x 3 cells around it. A move's logit is the sum over its cells.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

import kado

STEPS, BATCH, RATE, GAMES = 150, 32, 0.1, 100

covers = np.zeros((kado.ACTIONS, 14 * 14), np.float32)
for action in range(kado.ACTIONS):
    covers[action, [14 * row + column for row, column in kado.cells(action)]] = 1


def features(planes: NDArray[np.uint8]) -> NDArray[np.float32]:
    """For each position and cell: the squares, corners and reach around it."""
    padded = np.pad(planes[..., :6], [(0, 0), (1, 1), (1, 1), (0, 0)]).astype(np.float32)
    return sliding_window_view(padded, (3, 3), axis=(1, 2)).reshape(len(planes), 14 * 14, -1)


rng = np.random.default_rng(1)
data = kado.self_play(100, nodes=50, seed=1)
weights = np.zeros(6 * 3 * 3, np.float32)
for step in range(STEPS):
    batch = data[rng.integers(len(data), size=BATCH)]
    inputs = features(batch.planes())
    logits = np.where(batch.legal_mask(), inputs @ weights @ covers.T, -np.inf)
    policy = np.exp(logits - logits.max(axis=1, keepdims=True))
    policy /= policy.sum(axis=1, keepdims=True)
    weights -= RATE / BATCH * np.einsum("bc,bcf->f", (policy - batch.policy()) @ covers, inputs)
    if step % 30 == 0:
        print(f"step {step:3}: loss {-np.log(policy[range(BATCH), batch.best]).mean():.2f}")


def fitted(board: kado.Board) -> int:
    legal = board.legal_actions()
    return int(legal[np.argmax(covers[legal] @ (features(board.planes()[None])[0] @ weights))])


def at_random(board: kado.Board) -> int:
    return int(rng.choice(board.legal_actions()))


wins = sum(kado.play_game(fitted, at_random).winner == 0 for _ in range(GAMES // 2))
wins += sum(kado.play_game(at_random, fitted).winner == 1 for _ in range(GAMES // 2))
print(f"won {wins} of {GAMES} games against a random player")
