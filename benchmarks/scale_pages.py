"""Every page, API list and periodic task at 3,000 and at 300,000 reports.

Run from the checkout: python -m benchmarks.scale_pages [--only PATTERN] [--data-dir FOLDER]

It times whole requests without the network. The two sizes take turns, in one Postgres.
"""

import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import click
import numpy as np
from django.core.management import call_command
from django.db import connection, connections

from benchmarks.scale_parts.site import data_dir_option, running
from reid_engine.media.photo import encode_jpeg

SIZES = (3_000, 300_000)
PHOTO = encode_jpeg(np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8))


class Site:
    """One size's database, filled the first time."""

    def __init__(self, size: int) -> None:
        from benchmarks.scale_parts import chores, filling, visitors
        from webapp.moderation import census
        from webapp.reports.models import Report

        name, cursor = f"site_{size}", connection.cursor()
        cursor.execute("SELECT FROM pg_database WHERE datname = %s", [name])
        if not cursor.rowcount:
            cursor.execute(f"CREATE DATABASE {name}")
        self.database = connection.copy()
        self.database.settings_dict["NAME"] = name
        self.use()
        call_command("migrate", verbosity=0)
        if not Report.objects.exists():
            filling.fill(size, PHOTO, chores.VERSION)
            chores.give_vectors()
        census.take()
        self.visitors = visitors.visitors()
        self.chores = chores.chores(self.visitors["shelter's key"].client, PHOTO)

    def use(self) -> None:
        connections["default"] = self.database

    def ask(self, visit: Any) -> tuple[int, int]:
        """The answer's status and length."""
        self.use()
        visitor = self.visitors[visit.visitor]
        answer = visitor.client.get(visit.address(visitor.ids))
        return answer.status_code, len(answer.getvalue())

    def do(self, chore: str) -> None:
        self.use()
        self.chores[chore]()


def compare(name: str, turns: list[Callable[[], object]], repeats: int) -> float:
    """Prints one line of the table, and returns its ratio."""
    seconds: list[list[float]] = [[] for _ in turns]
    for _ in range(repeats):
        for times, turn in zip(seconds, turns, strict=True):
            start = time.perf_counter()
            turn()
            times.append(time.perf_counter() - start)
    small, large = (1000 * median(times) for times in seconds)
    print(f"| {name} | {small:.1f} ms | {large:.1f} ms | {large / small:.1f} |", flush=True)
    return large / small


def measure(only: str, repeats: int) -> None:
    from benchmarks.scale_parts.visits import visits

    sites, ratios, answers = [Site(size) for size in SIZES], [], {}
    print(f"| | {SIZES[0]:,} reports | {SIZES[1]:,} | Ratio |\n|---|---|---|---|")
    # No worker runs, so no page asks for one or waits for it.
    with patch("webapp.matching.rankings.request"), patch("webapp.matching.explanations.request"):
        for visit in filter(lambda visit: re.search(only, str(visit)), visits()):
            (small, shorter), (large, longer) = (site.ask(visit) for site in sites)
            assert small == large != 500, f"{visit} answered {small} and {large}."
            answers.setdefault(visit.route, set()).add(small)
            # /healthz says that no worker runs.
            if small in (200, 503):
                turns = [partial(site.ask, visit) for site in sites]
                # The small site cannot fill every page.
                fuller = f" ({longer / shorter:.0f} times the bytes)" * (longer > 1.5 * shorter)
                ratios.append(compare(f"{visit}{fuller}", turns, repeats))
        over = sum(ratio > 2 for ratio in ratios)
        for chore in filter(partial(re.search, only), sites[0].chores):
            for site in sites:
                site.do(chore)
            compare(chore, [partial(site.do, chore) for site in sites], repeats)
    print(f"\n{over} of {len(ratios)} requests took more than twice as long.")
    print("These only redirect, or the made-up site has nothing for them to show:")
    print(*(route for route, got in answers.items() if got.isdisjoint({200, 405, 503})), sep="\n")


@click.command()
@click.option("--only", default="", help="A regular expression for the lines of the table.")
@click.option("--repeats", default=5, show_default=True)
@data_dir_option
def main(only: str, repeats: int, data_dir: Path | None) -> None:
    with running(data_dir):
        measure(only, repeats)


if __name__ == "__main__":
    main()
