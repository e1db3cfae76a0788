"""The page's requests to `kado web`."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection

import kado

from .case import Call, Case
from .workshop import ENDINGS, GAMES, OPENING, PLIES, Workshop

MILLIS = (10, 300)
Request = dict[str, object] | bytes


def cases(shop: Workshop) -> Iterator[Case]:
    with shop.listening("web", "--seed", shop.seed) as address:

        def case(
            route: str, unit: str, sizes: tuple[int, int], request: Callable[[int], Request]
        ) -> Case:
            def prepare(size: int) -> Call:
                made = request(size)
                body = made if isinstance(made, bytes) else json.dumps(made).encode()
                return partial(post, address, route, body)

            return Case(f"`{route}`", unit, sizes, prepare)

        def point(plies: int | None, **more: object) -> Request:
            return {"record": kado.Board(shop.line(plies)).to_sgf(), **more}

        def cells(plies: int) -> Request:
            planes = kado.Board(shop.line(plies)).planes(0)
            places = [zip(*planes[..., side].nonzero(), strict=True) for side in (0, 1)]
            squares = [[int(16 * (y + 1) + x + 1) for y, x in side] for side in places]
            return {"squares": squares, "rules": "gpcc"}

        def annotated(plies: int) -> Request:
            return point(plies, annotated=kado.Board(shop.line(plies)).to_sgf())

        played = "plies played"
        yield case("games", "games", GAMES, lambda n: shop.record(n).read_bytes())
        yield case("open/1", "games", GAMES, lambda n: shop.record(n).read_bytes())
        yield case("edit", played, PLIES, lambda n: point(n, play=shop.moves[n]))
        yield case("line", played, PLIES, lambda n: point(n, line=shop.moves[:n]))
        yield case("annotate", played, PLIES, annotated)
        yield case("setup", played, PLIES, cells)
        yield case("book", played, (1, 0), point)
        yield case("move", "as the level", (4, 8), lambda n: point(OPENING, level=n))
        yield case("analyze", "ms", MILLIS, lambda n: point(OPENING, top=3, millis=n))
        yield case("outlook", "ms", MILLIS, lambda n: point(OPENING, millis=n))
        yield case(
            "judge", "ms", MILLIS, lambda n: point(OPENING, move=shop.moves[OPENING], millis=n)
        )
        yield case("defend", played, ENDINGS, point)
        yield case("review", "ms a position", (5, 140), lambda n: point(None, millis=n))


def post(address: str, route: str, body: bytes) -> None:
    with closing(HTTPConnection(address)) as connection:
        connection.request("POST", f"/api/{route}", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
    if response.status != 200:
        raise RuntimeError(f"{route}: {answer.decode()}")
