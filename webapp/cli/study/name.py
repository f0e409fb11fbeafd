"""`homeward study name`: what an individual is called."""

from pathlib import Path

import click

from webapp.cli.study.deciding import decide, individuals_of, keys_of
from webapp.cli.study.shared import FOLDER, catalogue_study


@click.command("name")
@click.argument("folder", type=FOLDER)
@click.argument("crop")
@click.argument("name")
def command(folder: Path, crop: str, name: str) -> None:
    """Call the individual that CROP belongs to NAME. Two that get one name become one."""
    from reid_engine.networks.decisions import Decision, Verdict

    name = " ".join(name.split())
    if not name:
        raise click.UsageError("The name is empty.")
    found = catalogue_study(folder)
    [individual] = individuals_of(found, keys_of(found, [crop]))
    decide(found, Decision(Verdict.NAME, individual.keys, name=name))
