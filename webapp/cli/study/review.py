"""`homeward study review`: a page of the pairs that a person should look at."""

from pathlib import Path

import click

from webapp.cli.study.shared import FOLDER, OUTPUT, catalogue_study, plain_errors


@click.command("review")
@click.argument("folder", type=FOLDER)
@click.argument("output", type=OUTPUT, default="review.html")
def command(folder: Path, output: Path) -> None:
    """Write the most doubtful pairs to the page OUTPUT, by default review.html.

    Each pair has its matched keypoints, and the command that records each answer.
    """
    from reid_engine.networks.doubts import doubtful_pairs
    from reid_engine.studies.review import review_page

    found = catalogue_study(folder)
    with plain_errors():
        doubts = doubtful_pairs(found.network, found.catalogue, found.study.decisions())
        page = review_page(found.study, found.reading, found.catalogue, doubts)
        output.write_bytes(page.encode(errors="replace"))
    click.echo(f"Wrote {click.format_filename(output)}. Doubtful pairs: {len(doubts)}.")
