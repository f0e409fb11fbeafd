"""`homeward study undo`: take back a merge, split or name."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webapp.cli.study.shared import FOLDER, plain_errors

if TYPE_CHECKING:
    from reid_engine.networks.decisions import Decision


@click.command("undo")
@click.argument("folder", type=FOLDER)
@click.argument("number", type=click.IntRange(1), required=False)
@click.option("--list", "only_list", is_flag=True, help="Only list the decisions by number.")
def command(folder: Path, number: int | None, only_list: bool) -> None:
    """Take back decision NUMBER, or else the last one."""
    from reid_engine.studies.folder import Study

    study = Study(folder)
    with plain_errors():
        decisions = study.decisions()
        if not decisions:
            raise click.ClickException("Nothing has been decided in this study.")
        if only_list:
            click.echo("\n".join(f"{n:4}  {_describe(d)}" for n, d in enumerate(decisions, 1)))
            return
        if number and number > len(decisions):
            raise click.UsageError(f"The last decision is number {len(decisions)}.")
        undone = decisions.pop((number or 0) - 1)
        study.save_decisions(decisions)
    click.echo(f"Took back: {_describe(undone)}")


def _describe(decision: Decision) -> str:
    words = [decision.verdict, ", ".join(decision.keys)]
    words += ["from", ", ".join(decision.others)] if decision.others else []
    words += ["as", decision.name] if decision.name else []
    return click.format_filename(" ".join(words))
