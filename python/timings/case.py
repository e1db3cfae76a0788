"""One row of the table, and how it is timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

# A call is repeated until it has taken this long, or has been made this often.
ENOUGH_SECONDS, MOST_REPEATS = 0.3, 1000

Call = Callable[[], object]


@dataclass(frozen=True)
class Case:
    """A call at two sizes. `prepare` makes the input of one size, and gives the call to time."""

    name: str
    unit: str
    sizes: tuple[int, int]
    prepare: Callable[[int], Call]

    def inputs(self) -> str:
        return f"{self.sizes[0]:,} and {self.sizes[1]:,} {self.unit}"

    def row(self) -> str:
        small, large = (duration(median_seconds(self.prepare(size))) for size in self.sizes)
        return f"| {self.name} | {self.inputs()} | {small} | {large} |"


def median_seconds(call: Call) -> float:
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_REPEATS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def duration(seconds: float) -> str:
    """The time to two digits, in the unit that suits it."""
    rounded = float(f"{seconds:.2g}")
    scale, unit = next((it for it in [(1, "s"), (1e3, "ms")] if rounded * it[0] >= 1), (1e6, "µs"))
    return f"{rounded * scale:g} {unit}"
