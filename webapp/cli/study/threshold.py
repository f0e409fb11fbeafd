"""`homeward study threshold`: how alike two crops must be to be joined."""

import math
from pathlib import Path

import click

from webapp.cli.study.shared import FOLDER, OUTPUT, catalogue_study, plain_errors


@click.command("threshold")
@click.argument("folder", type=FOLDER)
@click.option("--set", "chosen", metavar="NUMBER|auto", help="Use this from now on.")
@click.option("--plot", type=OUTPUT, help="Write the giant component's growth to this SVG file.")
def command(folder: Path, chosen: str | None, plot: Path | None) -> None:
    """Show the threshold. A higher one joins fewer crops."""
    from reid_engine.studies.folder import Study

    with plain_errors():
        if chosen is not None:
            Study(folder).save_threshold(_parse(chosen))
        found = catalogue_study(folder)
        threshold = found.catalogue.threshold
        if plot:
            from reid_engine.networks.plot import threshold_svg

            plot.write_bytes(threshold_svg(found.network, threshold))
    click.echo(f"Threshold: {threshold:.3f}. Automatic: {found.network.threshold:.3f}.")
    click.echo(f"Individuals: {len(found.catalogue.individuals)}.")


def _parse(chosen: str) -> float | None:
    if chosen.lower() == "auto":
        return None
    try:
        number = float(chosen.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise click.BadParameter("give a number, such as 0.05, or auto.", param_hint="--set")
    return number
