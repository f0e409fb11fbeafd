"""`homeward study train`: from a catalogue to a reference book."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webapp.cli.study.preparing import (
    describer_of,
    learning_errors,
    preparation_options,
    write_plot,
)
from webapp.cli.study.shared import FOLDER, OUTPUT, catalogue_study

if TYPE_CHECKING:
    from reid_engine.recognition.book import ReferenceBook

_APART = {3600: "an hour", 60: "a minute", 1: "a second"}


@click.command("train")
@click.argument("folder", type=FOLDER)
@preparation_options
@click.option("--plot", type=OUTPUT, help="Write the true-positive and true-negative curves (SVG).")
def command(folder: Path, heading: bool, clahe: bool, plot: Path | None) -> None:
    """Learn the individuals in FOLDER's catalogue, so that `identify` knows them again.

    The catalogue is taken as true, so review it first.
    """
    from reid_engine.recognition.appearance import copies_for
    from reid_engine.recognition.examples import example_of
    from reid_engine.recognition.saved import save_book
    from reid_engine.recognition.training import train_book

    found = catalogue_study(folder)
    # By a crop, which outlasts a renaming.
    first_crop = {key: one.keys[0] for one in found.catalogue.individuals for key in one.keys}
    crops = [crop for crop in found.crops if crop.key not in found.network.bursts]
    with learning_errors():
        describer = describer_of(found.engine, found.study, heading, clahe)
        pairs = zip(crops, describer.appearances(crops, copies_for(len(crops))), strict=True)
        book = train_book([example_of(crop, rows, first_crop[crop.key]) for crop, rows in pairs])
        save_book(describer, book)
        click.echo(f"Learned {len(book.individuals)} individuals from {len(crops)} crops.")
        click.echo(_validation(book))
        if plot and book.validation:
            from reid_engine.recognition.plots import curves_svg

            write_plot(plot, curves_svg(book.validation, book.threshold))


def _validation(book: ReferenceBook) -> str:
    if not (curves := book.validation):
        return (
            f"The threshold is the usual {book.threshold:.2f}, and there are no curves: "
            "validation needs three individuals that are each in two files or more."
        )
    positives, negatives = curves.rates_at(book.threshold)
    gap = _APART.get(int(curves.seconds_apart))
    return (
        f"Validated on {curves.known} crops of known individuals and {curves.unknown} of unknown "
        + (f"ones, {gap} or more from those learned.\n" if gap else "ones.\n")
        + ("" if gap else "Capture times do not separate them, which flatters these figures.\n")
        + f"Top-1: {curves.top1:.0%}. At the threshold of {book.threshold:.2f}, "
        f"true positives: {positives:.0%}, true negatives: {negatives:.0%}."
    )
