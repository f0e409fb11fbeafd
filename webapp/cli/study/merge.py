"""`homeward study merge`: two or more individuals are one."""

from pathlib import Path

import click

from webapp.cli.study.deciding import decide, individuals_of, keys_of
from webapp.cli.study.shared import FOLDER, catalogue_study


@click.command("merge")
@click.argument("folder", type=FOLDER)
@click.argument("crops", nargs=-1, required=True)
def command(folder: Path, crops: tuple[str, ...]) -> None:
    """Join the individuals that CROPS belong to. If they already are one, confirm these crops."""
    from reid_engine.networks.decisions import Decision, Verdict

    found = catalogue_study(folder)
    keys = keys_of(found, crops)
    if len(keys) < 2:
        raise click.UsageError("Give two crops or more.")
    if len(individuals := individuals_of(found, keys)) > 1:
        keys = tuple(key for individual in individuals for key in individual.keys)
    decide(found, Decision(Verdict.MERGE, keys))
