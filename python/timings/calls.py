"""The Python package's calls, on one thread."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial

import kado

from .case import Call, Case
from .workshop import ENDINGS, GAMES, NODES, OPENING, PLIES, Workshop

ROWS = (1, 1000)


def cases(shop: Workshop) -> Iterator[Case]:
    yield from boards(shop)
    yield from engines(shop)
    yield from data(shop)


def boards(shop: Workshop) -> Iterator[Case]:
    def on_board(call: Callable[[kado.Board], object]) -> Callable[[int], Call]:
        return lambda plies: partial(call, kado.Board(shop.line(plies)))

    def step(size: int) -> Call:
        batch = kado.Batch(size, seed=shop.seed)
        mask, planes = batch.legal_mask(), batch.planes()
        return lambda: batch.step(batch.random_actions(), mask=mask, planes=planes)

    yield Case("`Board`", "moves", PLIES, lambda n: partial(kado.Board, shop.line(n)))
    for name in ("legal_moves", "legal_mask", "planes", "to_sgf", "svg"):
        yield Case(f"`Board.{name}`", "plies played", PLIES, on_board(getattr(kado.Board, name)))
    yield Case("pickling a board", "plies played", PLIES, on_board(through_pickle))
    yield Case("`read`", "games", GAMES, lambda n: partial(kado.read, shop.record(n)))
    yield Case("`Batch.step`", "boards", ROWS, step)


def through_pickle(value: object) -> object:
    return pickle.loads(pickle.dumps(value))


def engines(shop: Workshop) -> Iterator[Case]:
    engine = kado.Engine(book=False, seed=shop.seed)

    def afresh(name: str, plies: int | None, **options: int) -> Call:
        board, method = kado.Board(shop.line(plies)), getattr(engine, name)

        def call() -> None:
            engine.new_game()
            method(board, **options)

        return call

    def searching(name: str, plies: int | None) -> Callable[[int], Call]:
        return lambda nodes: afresh(name, plies, nodes=nodes)

    yield Case("`Engine`", "MiB", (1, 1024), lambda n: partial(kado.Engine, hash=n))
    for name in ("evaluate", "policy"):
        yield Case(f"`Engine.{name}`", "plies played", PLIES, partial(afresh, name))
    for name in ("choose", "search", "analyze"):
        yield Case(f"`Engine.{name}`", "nodes", NODES, searching(name, OPENING))
    yield Case("`Engine.review`", "nodes", (1000, 30_000), searching("review", None))
    yield Case("`Engine.solve`", "plies played", ENDINGS, partial(afresh, "solve"))
    yield Case("`rate`", "games", (2, 20), lambda n: partial(kado.rate, kado.Engine(3), n, seed=1))


def data(shop: Workshop) -> Iterator[Case]:
    play = partial(kado.self_play, nodes=100, seed=shop.seed, threads=1)
    rows, games = play(40), "games of 100 nodes"

    def of_rows(name: str) -> Callable[[int], Call]:
        return lambda size: getattr(rows[:size], name)

    def label(size: int) -> Call:
        boards = kado.openings(size, seed=shop.seed)
        return partial(kado.label, boards, nodes=100, threads=1)

    def from_record(size: int) -> Call:
        return partial(kado.dataset, shop.record(size), nodes=100, threads=1)

    yield Case("`self_play`", games, (2, 100), lambda n: partial(play, n))
    yield Case("`dataset`", games, (2, 100), from_record)
    yield Case("`label`", "boards of 100 nodes", ROWS, label)
    for name in ("planes", "visits", "owners"):
        yield Case(f"`Dataset.{name}`", "rows", ROWS, of_rows(name))
    yield Case("`Dataset.save`", "rows", ROWS, lambda n: partial(rows[:n].save, shop.new_path()))
    yield Case(
        "`transform_planes`",
        "rows",
        ROWS,
        lambda n: partial(kado.transform_planes, rows[:n].planes(), 1),
    )
