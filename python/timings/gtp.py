"""GTP commands, from the line that is sent to the end of its answer."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile

import kado

from .case import Call, Case
from .workshop import GAMES, NODES, OPENING, PLIES, Workshop


def cases(shop: Workshop) -> Iterator[Case]:
    with shop.running("gtp", "--no-book", "--seed", shop.seed) as (questions, answers):

        def send(*commands: str) -> None:
            questions.write("".join(f"{command}\n" for command in commands))
            for command in commands:
                answer = "".join(takewhile(str.strip, answers))
                if not answer.startswith("="):
                    raise RuntimeError(f"{command}: {answer or 'the engine has ended'}")

        def setup(plies: int) -> list[str]:
            moves = enumerate(shop.moves[:plies])
            return ["clear_board", *(f"play {'bw'[i % 2]} {kado.to_gtp(mv)}" for i, mv in moves)]

        def after(command: str) -> Callable[[int], Call]:
            def prepare(plies: int) -> Call:
                send(*setup(plies))
                return partial(send, command)

            return prepare

        def searching(command: str) -> Callable[[int], Call]:
            # Setting the board up anew clears what the last search has found.
            return lambda nodes: partial(send, f"param nodes {nodes}", *setup(OPENING), command)

        yield Case("`clear_board` and `play`", "moves", PLIES, lambda n: partial(send, *setup(n)))
        for command in ("showboard", "all_legal b", f"savesgf {shop.new_path()}.blksgf"):
            yield Case(f"`{command.split()[0]}`", "plies played", PLIES, after(command))
        yield Case(
            "`loadsgf`", "games", GAMES, lambda n: partial(send, f"loadsgf {shop.record(n)}")
        )
        for command in ("genmove b", "kado-analyze", "kado-ownership"):
            yield Case(f"`{command.split()[0]}`", "nodes", NODES, searching(command))

        def first_report(moves: int) -> None:
            send(*setup(OPENING))
            questions.write(f"kado-stream b {moves} 1\n")
            next(line for line in answers if line.startswith("info "))
            questions.write("name\n")
            for _answer in ("kado-stream", "name"):
                list(takewhile(str.strip, answers))

        name = "`kado-stream`, to its first line"
        yield Case(name, "moves", (1, 100), lambda n: partial(first_report, n))
