"""The work of `homeward study parts`."""

import shutil
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from reid_engine.cache import content_digest
from reid_engine.engine import Engine
from reid_engine.media.capture_time import capture_time
from reid_engine.media.errors import MediaError
from reid_engine.media.photo import load_photo
from reid_engine.parts.box_files import read_box_files
from reid_engine.parts.boxes import BoxError
from reid_engine.parts.detector import PartDetector
from reid_engine.parts.lessons import Boxed, TooFewBoxes
from reid_engine.parts.rekeying import rekeyed
from reid_engine.parts.saved import StudyFinder, picture_digest, saved_finder, store_weights
from reid_engine.parts.training import train_parts, trained_parts
from reid_engine.parts.yolo_training import fine_tune_yolo, fine_tuned_yolo
from reid_engine.studies.folder import Study
from reid_engine.values import Detection
from webapp.cli.study.shared import plain_errors, read_crops


def learn_parts(folder: Path, boxes: tuple[Path, ...], yolo: Path | None) -> None:
    study = Study(folder)
    with plain_errors():
        engine, decisions = Engine(), study.decisions()
        try:
            imported = read_box_files(boxes, folder)
            for name in imported.unmatched:
                click.echo(f"No photo fits {click.format_filename(name)}", err=True)
            boxed, given = _readable(folder, imported.boxes)
            finder = StudyFinder(engine, _train(engine, study, boxed, yolo), given)
        except (BoxError, TooFewBoxes) as error:
            raise click.ClickException(str(error)) from error
        reading = read_crops(study, engine, finder)
        if decisions:
            before = read_crops(study, engine, saved_finder(engine, study))
            study.save_decisions(rekeyed(decisions, before.crops, reading.crops))
        finder.install(study)
        shutil.rmtree(study.state / "training")
    click.echo(f"Learned {', '.join(finder.labels)} from {len(boxed)} photos.")
    if isinstance(finder.detector, PartDetector):
        score = finder.detector.held_out_map50
        click.echo(f"mAP50 on the latest fifth of them, before learning from those: {score:.2f}")
    click.echo(f"Crops of {finder.cropped_label}: {len(reading.crops)}.")


def _readable(
    folder: Path, boxes: Mapping[str, list[Detection]]
) -> tuple[list[Boxed], dict[str, list[Detection]]]:
    """The boxed photos, earliest first, and their boxes by their pixels."""
    boxed, given = [], {}
    files = {name: folder / name for name in sorted(boxes)}
    in_order = sorted(files, key=lambda name: capture_time(files[name]) or datetime.min)
    for name in tqdm(in_order, "Reading", unit="photo", disable=None, delay=1):
        try:
            given[picture_digest(load_photo(files[name]))] = boxes[name]
        except MediaError as error:
            click.echo(f"Skipped the boxes of {click.format_filename(name)}: {error}", err=True)
            continue
        load = partial(load_photo, files[name])
        boxed.append(Boxed(content_digest(files[name]), load, boxes[name]))
    return boxed, given


def _train(engine: Engine, study: Study, boxed: Sequence[Boxed], yolo: Path | None) -> Path:
    scratch = study.state / "training"
    if yolo:
        _follow(fine_tune_yolo(engine, yolo, boxed, scratch))
        return store_weights(study, fine_tuned_yolo(scratch), ".pt")
    _follow(train_parts(engine, boxed, scratch))
    return store_weights(study, trained_parts(scratch), ".onnx")


def _follow(shares: Generator[float]) -> None:
    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with closing(shares), tqdm(None, "Training", 100, disable=None, bar_format=form) as progress:
        for share in shares:
            progress.update(max(0, round(100 * share) - progress.n))
        progress.update(100 - progress.n)
