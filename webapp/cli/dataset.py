"""`homeward dataset`: a data set for research, from a folder or from the site's reports."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from reid_engine.config import SetupError
from reid_engine.curation.listings import KINDS, Listing, read_listings
from reid_engine.evaluation.table import markdown_table


@click.command("dataset")
@click.argument("folder", required=False, type=click.Path(True, False, path_type=Path))
@click.option("--site", is_flag=True, help="Take the running site's reports instead of a folder.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="dataset",
    show_default=True,
    help="A new or empty folder.",
)
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default="found",
    show_default=True,
    help="For animals in FOLDER that are under neither lost/ nor found/.",
)
@click.option("--verbose", is_flag=True, help="Name each file that a step removed.")
def command(folder: Path | None, site: bool, out: Path, kind: str, verbose: bool) -> None:
    """Curate the photos in FOLDER into a data set for research.

    FOLDER holds [lost|found/][dog|cat/]ANIMAL/photos. Only crops of the animals are written, with
    people blurred, writing covered, and no name or metadata of the originals.
    """
    if site == (folder is not None):
        raise click.UsageError("Give either FOLDER or --site.")
    try:
        if out.exists() and any(out.iterdir()):
            raise click.ClickException(f"{out} is not empty. Choose another --out.")
        listings = read_listings(folder, kind) if folder else _site_listings()
        if not listings:
            raise click.ClickException(f"{folder or 'The site'} has no photos to share.")
        out.parent.mkdir(parents=True, exist_ok=True)
        # Moved into place when whole, so that an interrupted run leaves no half of a data set.
        with TemporaryDirectory(prefix=".dataset-", dir=out.parent) as temporary:
            _curate(listings, Path(temporary, "whole"), verbose)
            Path(temporary, "whole").replace(out)
    except (SetupError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"\nWrote {out}. Models miss things: look through it before you share it.")


def _curate(listings: list[Listing], out: Path, verbose: bool) -> None:
    from reid_engine.curation.cleaning import clean
    from reid_engine.curation.export import count_steps, write_dataset
    from reid_engine.engine import Engine

    engine = Engine()
    outcomes = clean(engine, listings)
    for outcome in outcomes if verbose else []:
        for file in outcome.removed:
            click.echo(f"{outcome.step}: {click.format_filename(file)}", err=True)
    counts = count_steps(outcomes)
    click.echo(markdown_table([list(counts[0]), *(list(map(str, c.values())) for c in counts)]))
    if not outcomes[-1].photos:
        raise click.ClickException(
            "No dog or cat is left with two different photos. Each animal needs its own folder."
        )
    write_dataset(engine, outcomes, out)


def _site_listings() -> list[Listing]:
    # Django's models can only be imported once it is set up, and a folder needs neither.
    import_module("webapp.cli.site").connect()
    return list(import_module("webapp.reports.research").shareable_reports())
