"""Every feature through every interface: `python -m benchmarks.breadth [FEATURE...]`.

It starts a site of its own and needs Chromium. Only the table goes to the standard output.
"""

import sys
import traceback
from contextlib import closing

import click
import pytest

from benchmarks.breadth import (
    backups,
    batches,
    folders,
    reports,
    searches,
    starts,
    studies,
    tables,
    videos,
)
from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import HEADER, Row

# Backups come before whatever fills the site, since they set its size themselves.
FEATURES = {
    module.__name__.rpartition(".")[2]: module.ROWS
    for module in (starts, backups, searches, videos, reports, batches, tables, folders, studies)
}


def print_row(bench: Bench, row: Row, usual_only: bool) -> bool:
    """Whether it worked."""
    seconds: list[float] = []
    worked = True
    try:
        seconds.append(row.usual_seconds(bench))
        if row.size and not usual_only:
            seconds.append(row.seconds(bench, 10 * row.size))
    except (Exception, pytest.fail.Exception, pytest.skip.Exception):
        traceback.print_exc()
        worked = False
    print(row.line(seconds, worked), flush=True)
    return worked


@click.command()
@click.argument("features", nargs=-1, type=click.Choice(FEATURES))
@click.option("--usual-only", is_flag=True, help="Leave out ten times the size.")
def main(features: tuple[str, ...], usual_only: bool) -> None:
    rows = [row for name, own in FEATURES.items() if name in (features or FEATURES) for row in own]
    print(HEADER, flush=True)
    with closing(Bench()) as bench:
        worked = [print_row(bench, row, usual_only) for row in rows]
    sys.exit(not all(worked))


if __name__ == "__main__":
    main()
