"""Start-up: of a command, of the library, and of a site."""

import statistics
import subprocess
import sys
from functools import cache

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import COMMAND, LIBRARY, Row, timing
from webapp import cli
from webapp.cli import study

_SUBCOMMANDS = [*cli.COMMANDS, *(f"study {name}" for name in study.COMMANDS)]
_IMPORT = "from reid_engine.engine import Engine"


def ask_for_help(bench: Bench, command: str = "") -> float:
    with timing() as clock:
        assert "Usage: homeward" in bench.run(*command.split(), "--help")
    return clock.seconds


@cache
def each_help(bench: Bench) -> list[float]:
    return [ask_for_help(bench, command) for command in _SUBCOMMANDS]


def in_a_new_process(code: str) -> float:
    with timing() as clock:
        subprocess.run([sys.executable, "-c", code], check=True)
    return clock.seconds


def load_models(bench: Bench) -> float:
    # A machine converts them once.
    bench.engine()
    return in_a_new_process(f"{_IMPORT}; Engine().warm_up()")


def first_start(bench: Bench) -> float:
    with timing() as clock:
        assert "/welcome/" in bench.empty_site.output
    return clock.seconds


def restart(bench: Bench) -> float:
    site = bench.empty_site
    with timing() as clock:
        assert site.stop() == 0
        site.start()
    return clock.seconds


def show_model(bench: Bench) -> float:
    site = bench.empty_site
    with timing() as clock:
        assert site.run("model").stdout.startswith("live")
    return clock.seconds


_EACH = f"{len(_SUBCOMMANDS)} commands"
ROWS = [
    Row("`homeward --help`", COMMAND, ask_for_help, runs=5),
    Row("A command's help: median", COMMAND, lambda b: statistics.median(each_help(b)), unit=_EACH),
    Row("A command's help: slowest", COMMAND, lambda b: max(each_help(b)), unit=_EACH),
    Row("Import the engine", LIBRARY, lambda _: in_a_new_process(_IMPORT), runs=3),
    Row("Import it, and load all its models", LIBRARY, load_models),
    Row("Start a new site", COMMAND, first_start),
    Row("Stop it, and start it again", COMMAND, restart),
    Row("Show its model", COMMAND, show_model),
]
