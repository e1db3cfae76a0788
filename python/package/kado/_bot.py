"""Players: functions from a board to a move."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import SupportsIndex, TypeAlias

from kado import _kado
from kado._kado import Board

Player: TypeAlias = Callable[[Board], str | SupportsIndex]
"""Gets a board of its own and returns a code or an action. It is never asked when blocked."""


def play_game(first: Player, second: Player, board: Board | None = None) -> Board:
    """The finished game of two players, from a copy of `board` or else the empty one."""
    game = Board() if board is None else board.copy()
    while not game.finished:
        is_blocked = game.legal_actions()[0] == _kado.PASS
        game.play(_kado.PASS if is_blocked else (first, second)[game.to_move](game.copy()))
    return game


def run_bot(
    player: Player, *, name: str = "Python", team: str = "PY", argv: Sequence[str] | None = None
) -> None:
    """Plays by GTP or the match protocol, as the command line says (see its `--help`).

    Under `kado match` and `kado check` it needs no arguments. What `player` prints goes to standard
    error. Its exceptions are passed on, and an illegal move raises ValueError.
    """
    options = _parser(team).parse_args(argv)
    with redirect_stdout(sys.stderr):
        if options.protocol == "gtp":
            _kado.play_gtp(player, options, name)
        else:
            _kado.play_gpcc(player, options, options.team, options.dialect, options.games)


def _variable(name: str) -> str | None:
    return os.environ.get(f"KADO_{name}") or None


def _parser(team: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="A Blokus Duo player.")
    # Kado's referee sets the dialect only for a program that is to speak the match protocol.
    dialect = _variable("DIALECT")
    parser.add_argument(
        "protocol",
        nargs="?",
        choices=["gtp", "gpcc"],
        default="gpcc" if dialect else "gtp",
        help="GTP or the match protocol (default: gtp, unless KADO_DIALECT is set)",
    )
    link = parser.add_mutually_exclusive_group()
    link.add_argument("--connect", metavar="HOST:PORT", help="connect to a server")
    link.add_argument("--listen", metavar="ADDR", help="serve one client after another")
    parser.add_argument("--rules", default=_variable("RULES"), help="gpcc, official or icfpt")
    parser.add_argument(
        "--move-time",
        metavar="TIME",
        default=_variable("MOVE_TIME"),
        help="a limit such as 900ms, at which a stopgap is sent in place of a late move",
    )
    match = parser.add_argument_group("the match protocol")
    match.add_argument("--dialect", default=dialect or "2014", choices=["2014", "2013"])
    match.add_argument("--team", metavar="ID", default=team, help="two characters")
    match.add_argument("--games", metavar="N", type=int, help="exit after this many games")
    return parser
