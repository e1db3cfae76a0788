"""The program under test, and the inputs that it makes for itself in a scratch folder."""

import itertools
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, cast

import kado

# The sizes that most cases share, so that interfaces can be compared.
NODES, GAMES, PLIES = (1000, 100_000), (2, 2000), (4, 24)
# The plies at which the solver is timed, and at which a search is.
ENDINGS, OPENING = (24, 18), 6


class Workshop:
    def __init__(self, program: str, folder: Path, seed: int) -> None:
        self.program, self.folder, self.seed = program, folder, seed
        self.names = (str(folder / f"new-{number}") for number in itertools.count())

    def run(self, *arguments: object, text: str = "") -> str:
        """Runs `kado`, with `text` on its standard input, and gives its standard output."""
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)}: {done.stderr}")
        return done.stdout

    @contextmanager
    def running(
        self, *arguments: object, log: int = subprocess.DEVNULL
    ) -> Iterator[tuple[IO[str], IO[str]]]:
        """Keeps `kado` running, and gives its standard input and output."""
        command, pipe = [self.program, *map(str, arguments)], subprocess.PIPE
        with subprocess.Popen(command, 1, stdin=pipe, stdout=pipe, stderr=log, text=True) as child:
            try:
                yield cast(IO[str], child.stdin), cast(IO[str], child.stdout)
            finally:
                child.terminate()

    @contextmanager
    def listening(self, *arguments: object) -> Iterator[str]:
        """Keeps a server running on a free port, and gives its address."""
        with self.running(*arguments, "--listen", "127.0.0.1:0", log=subprocess.STDOUT) as pipes:
            found = (re.search(r"127\.0\.0\.1:\d+", line) for line in pipes[1])
            yield next(filter(None, found))[0]

    def new_path(self) -> str:
        return next(self.names)

    def play(self, games: int, out: object, level: int = 3, protocol: str = "gtp") -> None:
        prefix = "gpcc:" if protocol == "gpcc" else ""
        engine = f"{prefix}'{self.program}' {protocol} --level {level}"
        self.run(
            *("match", engine, f"{engine} --no-book", "--games", games, "--out", out),
            *("--seed", self.seed, "--concurrency", 1),
        )

    def results(self, games: int, level: int = 3) -> Path:
        """A result folder."""
        path = self.folder / f"results-{games}-{level}"
        if not path.exists():
            self.play(games, path, level)
        return path

    def record(self, games: int) -> Path:
        """A `.blksgf` file."""
        path = self.folder / f"{games}.blksgf"
        if not path.exists():
            path.write_text(self.run("convert", self.results(games), "--to", "sgf"))
        return path

    def training(self, games: int) -> Path:
        """A training folder."""
        path = self.folder / f"training-{games}"
        if not path.exists():
            self.run("train", "play", "--out", path, "--games", games, "--nodes", 100)
        return path

    def book(self, positions: int) -> Path:
        path = self.folder / f"{positions}.book"
        if not path.exists():
            self.run("book", "build", "--out", path, "--positions", positions, "--nodes", 20)
        return path

    @cached_property
    def moves(self) -> list[str]:
        """A game between two players of level 7."""
        return kado.read(self.results(2, level=7) / "games.jsonl")[0].moves

    def line(self, plies: int | None = None) -> str:
        """The codes of the first moves of that game."""
        return " ".join(self.moves[:plies])
