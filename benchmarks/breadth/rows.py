"""One line of the table, and the clock."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from benchmarks.breadth.bench import Bench

PAGES, API, COMMAND, LIBRARY = "Pages", "API", "Command line", "Library"
HEADER = (
    "| Feature | Interface | Usual size | Time | At ten times the size | Ratio |\n"
    "|---|---|---|--:|--:|--:|"
)


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    # From the bench, and the size if it has one, to seconds. It fails if the work went wrong.
    measure: Callable[..., float]
    size: int = 0
    unit: str = ""
    # At the usual size, of which the median is taken.
    runs: int = 1

    def seconds(self, bench: Bench, size: int) -> float:
        bench.wait_until_idle()
        return self.measure(bench, size) if size else self.measure(bench)

    def usual_seconds(self, bench: Bench) -> float:
        return statistics.median(self.seconds(bench, self.size) for _ in range(self.runs))

    def line(self, seconds: Sequence[float], worked: bool) -> str:
        times = [f"{one:.2f} s" if one < 10 else f"{one:.1f} s" for one in seconds]
        if not worked:
            times.append("**failed**")
        elif len(seconds) == 2:
            times.append(f"{seconds[1] / seconds[0]:.1f}")
        size = f"{self.size:,} {self.unit}" if self.size else self.unit
        return f"| {' | '.join([self.feature, self.interface, size, *times, '', ''][:6])} |"


@dataclass
class Clock:
    seconds: float = 0


@contextmanager
def timing() -> Iterator[Clock]:
    clock, start = Clock(), time.perf_counter()
    yield clock
    clock.seconds = time.perf_counter() - start
