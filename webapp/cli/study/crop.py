"""`homeward study crop`: the crops as files, to check them or to use them elsewhere."""

from pathlib import Path

import click
from PIL import Image
from tqdm import tqdm

from webapp.cli.study.preparing import describer_of, preparation_options
from webapp.cli.study.shared import FOLDER, plain_errors, read_study


@click.command("crop")
@click.argument("folder", type=FOLDER)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@preparation_options
def command(folder: Path, out: Path, heading: bool, clahe: bool) -> None:
    """Save each crop of FOLDER as a JPEG in the folder OUT, under the crop's name.

    A crop that is already there is left as it is, so give other options another folder.
    """
    from reid_engine.recognition.appearance import prepared
    from reid_engine.recognition.examples import by_picture

    if out.resolve().is_relative_to(folder.resolve()):
        raise click.UsageError("OUT must lie outside FOLDER, or the crops would join the study.")
    study, engine, crops = read_study(folder)
    files = {crop: out / f"{crop.key}.jpg" for crop in crops}
    with plain_errors():
        describer = describer_of(engine, study, heading, clahe)
        new = [crop for crop in crops if not files[crop].exists()]
        pictures = by_picture(new).values()
        for shown in tqdm(pictures, "Saving", unit="picture", disable=None, delay=1):
            pixels = study.pixels(shown[0])
            heads = describer.heads(pixels)
            for crop in shown:
                view = prepared(engine, pixels, crop.box, describer.preparation, heads)
                files[crop].parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(view).save(out / ".unfinished", "JPEG", quality=92)
                (out / ".unfinished").replace(files[crop])
    there = f" {len(crops) - len(new)} were there already." if len(new) < len(crops) else ""
    click.echo(f"Saved {len(new)} crops in {click.format_filename(out)}.{there}")
