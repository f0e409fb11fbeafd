"""Backing up, restoring and checking a site of a given size."""

from functools import cache
from pathlib import Path

from benchmarks.breadth.bench import Bench
from benchmarks.breadth.rows import COMMAND, Row, timing


@cache
def backed_up(bench: Bench, rows: int) -> tuple[Path, float]:
    """A larger table holds the smaller one's rows, so the site grows to just that size."""
    bench.site.run("import", bench.inputs.table(rows), "--organisation", "Backed up")
    bench.wait_until_idle()
    with timing() as clock:
        backup = Path(bench.site.run("backup", bench.new_folder()).stdout.strip())
    assert any(path.is_file() for path in (backup / "media").rglob("*")), backup
    return backup, clock.seconds


def restore(bench: Bench, rows: int) -> float:
    backup, _ = backed_up(bench, rows)
    with timing() as clock:
        assert bench.run("restore", backup).startswith("Restored")
    return clock.seconds


def doctor(bench: Bench) -> float:
    site = bench.site
    with timing() as clock:
        assert "workers are there" in site.run("doctor").stdout
    return clock.seconds


ROWS = [
    Row("Back up", COMMAND, lambda bench, rows: backed_up(bench, rows)[1], 1000, "reports"),
    Row("Restore into a new folder", COMMAND, restore, 1000, "reports"),
    Row("Doctor", COMMAND, doctor),
]
