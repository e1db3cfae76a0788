"""The subcommands. Each time includes the start of the program."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from shutil import copytree

from .case import Call, Case
from .workshop import ENDINGS, GAMES, NODES, OPENING, PLIES, Workshop

BOOKS = (300, 20_000)
SHELLS = ("bash", "zsh", "fish", "powershell", "elvish")


def cases(shop: Workshop) -> Iterator[Case]:
    yield from playing(shop)
    yield from studying(shop)
    yield from refereeing(shop)
    yield from building(shop)


def command(
    shop: Workshop,
    words: str,
    unit: str,
    sizes: tuple[int, int],
    more: Callable[[int], Sequence[object]],
    text: Callable[[int], str] = lambda _: "",
) -> Case:
    """`words` begin the command, and `more` gives the rest. `NEW` there stands for a new path."""

    def prepare(size: int) -> Call:
        arguments, typed = [*words.split(), *more(size)], text(size)
        return lambda: shop.run(
            *(shop.new_path() if it == "NEW" else it for it in arguments), text=typed
        )

    return Case(f"`{words}`", unit, sizes, prepare)


def playing(shop: Workshop) -> Iterator[Case]:
    case, moves = partial(command, shop), ("--moves", shop.line(OPENING))
    yield case("gtp", "commands", (1, 10_000), lambda _: [], lambda n: "name\n" * n)
    yield Case("`gpcc`", "nodes", NODES, lambda n: partial(first_move, shop, n))
    yield case(
        "baseline greedy",
        "moves",
        PLIES,
        lambda _: [],
        lambda n: "genmove b\ngenmove w\n" * (n // 2),
    )
    yield case(
        "play --no-book",
        "nodes",
        NODES,
        lambda n: [*moves, "--side", "second", "--nodes", n, "--save", "NEW"],
    )


def first_move(shop: Workshop, nodes: int) -> None:
    with shop.running("gpcc", "--no-book", "--nodes", nodes) as (messages, answers):
        print("025", end="", file=messages, flush=True)
        answers.read(len("1KD65u0"))


def studying(shop: Workshop) -> Iterator[Case]:
    case, moves = partial(command, shop), ("--moves", shop.line(OPENING))
    yield case("analyze --no-book", "nodes", NODES, lambda n: [*moves, "--nodes", n])
    yield case(
        "analyze --batch",
        "lines of 100 nodes",
        (1, 1000),
        lambda _: ["--nodes", 100, "--no-book"],
        partial(first_plies, shop),
    )
    yield case("review", "nodes", (1000, 30_000), lambda n: ["--moves", shop.line(), "--nodes", n])
    yield case("solve", "plies played", ENDINGS, lambda n: ["--moves", shop.line(n)])
    yield case("puzzles", "puzzles", (1, 5), lambda n: ["--count", n, "--seed", shop.seed])
    yield case("show", "games", GAMES, lambda n: [shop.record(n), "--game", n])
    yield case("convert", "games", GAMES, lambda n: [shop.record(n), "--to", "gpcc"])
    yield case("perft", "plies", (2, 4), lambda n: [n, "--moves", shop.line(16)])
    yield Case(
        "`web`, until it listens", "MiB of tables", (1, 1024), lambda n: partial(web, shop, n)
    )
    yield Case("`completions`", "shells", (1, len(SHELLS)), lambda n: partial(complete, shop, n))
    yield case("bench", "plies", (3, 11), lambda n: ["--depth", n])


def web(shop: Workshop, mib: int) -> None:
    with shop.listening("web", "--hash", mib):
        pass


def complete(shop: Workshop, shells: int) -> None:
    for shell in SHELLS[:shells]:
        shop.run("completions", shell)


def first_plies(shop: Workshop, games: int) -> str:
    lines = shop.run("convert", shop.results(games), "--to", "gpcc").splitlines()
    games_only = [line for line in lines if line and not line.startswith("#")]
    return "".join(" ".join(line.split()[:10]) + "\n" for line in games_only[:games])


def refereeing(shop: Workshop) -> Iterator[Case]:
    case = partial(command, shop)

    def match(protocol: str, games: int) -> Call:
        return lambda: shop.play(games, shop.new_path(), protocol=protocol)

    def serve(games: int) -> None:
        options = ("--out", shop.new_path(), "--games", games, "--level", 3)
        opponent = ("--opponent", f"'{shop.program}' gtp")
        with shop.listening("serve", *opponent, *options) as address:
            shop.run("gpcc", "--connect", address, "--games", games, "--level", 3)

    def rule(games: int) -> Call:
        folder, numbers = copytree(shop.results(games), shop.new_path()), iter(range(games))
        return lambda: shop.run("rule", folder, "void", next(numbers, 0) + 1, "--reason", "timing")

    yield Case("`match`, by GTP", "games at level 3", (2, 200), partial(match, "gtp"))
    yield Case("`match`, by `gpcc:`", "games at level 3", (2, 200), partial(match, "gpcc"))
    yield Case("`serve`", "games at level 3", (2, 50), lambda n: partial(serve, n))
    yield case("check", "as the level", (1, 6), lambda n: [f"'{shop.program}' gtp --level {n}"])
    yield case("report", "games", GAMES, lambda n: [shop.results(n)])
    yield case("report --html", "games", GAMES, lambda n: ["NEW", shop.results(n)])
    yield Case("`rule`", "games", (200, 2000), rule)


def building(shop: Workshop) -> Iterator[Case]:
    case, one = partial(command, shop), ("--threads", 1)
    short, new = (*one, "--nodes", 100), ("--out", "NEW")
    yield case("book show", "positions", BOOKS, lambda n: ["--book", shop.book(n)])
    yield case("book verify", "positions", BOOKS, lambda n: [shop.book(n)])
    yield case("book merge", "positions", BOOKS, lambda n: [shop.book(n), shop.book(n), *new])
    searches = "searches of 100 nodes"
    yield case("book build", searches, (10, 3000), lambda n: [*short, *new, "--positions", n])
    yield case("book openings", "openings", (1, 10), lambda n: [*one, "--count", n])
    games = "games of 100 nodes"
    one_round = (*short, *new, "--rounds", 1, "--gate-games", 2)
    yield case("train", games, (2, 100), lambda n: [*one_round, "--games", n])
    yield case("train play", games, (2, 100), lambda n: [*short, *new, "--games", n])
    yield case("train gate", games, (2, 100), lambda n: [*short, "--set", "tempo=0", "--games", n])
    yield case(
        "train fit",
        "positions",
        (1000, 100_000),
        lambda n: [*one, *new, shop.training(100), "--positions", n],
    )
    yield case("tune", games, (4, 100), lambda n: [*short, *new, "--games", n, "--check-games", 2])
