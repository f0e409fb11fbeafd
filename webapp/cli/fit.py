"""`homeward fit`: a head and its calibration from labelled photos."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from reid_engine.config import SetupError


@click.command("fit")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="head.npz",
    show_default=True,
    help="The file to write.",
)
def command(folder: Path, out: Path) -> None:
    """Fit a head for the encoder in use on the labelled photos in FOLDER.

    FOLDER holds SPECIES/ANIMAL/photos or ANIMAL/photos. Name animals SOURCE-NUMBER, such as
    northside-07, so that the calibration is fitted across shelters and not within one.
    """
    from reid_engine.engine import Engine
    from reid_engine.evaluation.labelled import read_labelled
    from reid_engine.evaluation.provenance import marks
    from reid_engine.evaluation.views import embed_photos
    from reid_engine.training.fitting import TooFewAnimals, fit_head

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        engine, animals = Engine(), read_labelled(folder)
        crops, skipped = embed_photos(engine, [photo for a in animals for photo in a.photos])
        for photo, reason in skipped.items():
            click.echo(f"Skipped {photo}: {reason}", err=True)
        animals = [replace(a, photos=tuple(p for p in a.photos if p in crops)) for a in animals]
        animals = [animal for animal in animals if len(animal.photos) > 1]
        head = fit_head(
            [np.stack([crops[photo].vector for photo in animal.photos]) for animal in animals],
            engine.encoder_version,
            [animal.source for animal in animals],
        )
        out.write_bytes(replace(head, fitted_on=marks(animals)).to_bytes())
    except (SetupError, TooFewAnimals, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {out}, fitted on {len(animals)} animals, for {engine.config.encoder}.")
