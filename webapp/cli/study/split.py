"""`homeward study split`: some crops show another individual."""

from pathlib import Path

import click

from webapp.cli.study.deciding import decide, individuals_of, keys_of
from webapp.cli.study.shared import FOLDER, catalogue_study


@click.command("split")
@click.argument("folder", type=FOLDER)
@click.argument("crops", nargs=-1, required=True)
@click.option(
    "--from",
    "others",
    metavar="CROP",
    multiple=True,
    help="Part them only from this crop, and let the network place the rest.",
)
def command(folder: Path, crops: tuple[str, ...], others: tuple[str, ...]) -> None:
    """Take CROPS, with their bursts, out of their individual, as one other individual."""
    from reid_engine.networks.decisions import Decision, Verdict

    found = catalogue_study(folder)
    keys, others = keys_of(found, crops), keys_of(found, others)
    if set(keys) & set(others):
        raise click.UsageError("A crop cannot be parted from itself.")
    if not others:
        keys += tuple(key for key, best in found.network.bursts.items() if best in keys)
        everyone = (key for individual in individuals_of(found, keys) for key in individual.keys)
        others = tuple(key for key in everyone if key not in keys)
    if not others:
        raise click.UsageError("No crop would be left. Use --from to name one to part them from.")
    decide(found, Decision(Verdict.SPLIT, keys, others))
