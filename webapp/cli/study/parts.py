"""`homeward study parts`: from boxes on a few photos to a crop of that part in all of them."""

from pathlib import Path

import click

from webapp.cli.study.shared import FOLDER


@click.command("parts")
@click.argument("folder", type=FOLDER)
@click.argument("boxes", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--yolo",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fine-tune these Ultralytics weights instead, which takes longer.",
)
def command(folder: Path, boxes: tuple[Path, ...], yolo: Path | None) -> None:
    """Train a detector on BOXES around a body part, and crop that part in all of FOLDER.

    BOXES is a COCO file, a folder of YOLO files, or a ZIP of either. From now on, every command
    uses these crops. Boxes labelled "head" beside another label give the heading.
    """
    from webapp.cli.study.learning_parts import learn_parts

    learn_parts(folder, boxes, yolo)
