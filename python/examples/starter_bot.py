"""A bot to start from. Try it with `kado match "python starter_bot.py" "kado gtp --level 2"`."""

import random

import kado


def choose(board: kado.Board) -> str:
    """One of the largest pieces that fit, at random."""
    return max(board.legal_moves(), key=lambda move: (len(kado.cells(move)), random.random()))


if __name__ == "__main__":
    kado.run_bot(choose, name="Starter", team="ST")
