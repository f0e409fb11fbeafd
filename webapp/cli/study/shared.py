"""What the study commands have in common."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reid_engine.config import SetupError

if TYPE_CHECKING:
    from reid_engine.engine import Engine
    from reid_engine.networks.catalogue import Catalogue
    from reid_engine.networks.network import Network
    from reid_engine.parts.detector import PartFinder
    from reid_engine.studies.crops import StudyCrop
    from reid_engine.studies.folder import Study
    from reid_engine.studies.reading import Reading

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class Catalogued:
    study: Study
    engine: Engine
    reading: Reading
    network: Network
    catalogue: Catalogue

    @property
    def crops(self) -> list[StudyCrop]:
        return self.reading.crops


@contextmanager
def plain_errors() -> Iterator[None]:
    from reid_engine.studies.folder import DamagedStudy

    try:
        yield
    except (SetupError, DamagedStudy, OSError) as error:
        raise click.ClickException(str(error)) from error


def read_study(folder: Path) -> tuple[Study, Engine, list[StudyCrop]]:
    from reid_engine.engine import Engine
    from reid_engine.parts.saved import saved_finder
    from reid_engine.studies.folder import Study

    study = Study(folder)
    with plain_errors():
        engine = Engine()
        return study, engine, read_crops(study, engine, saved_finder(engine, study)).crops


def catalogue_study(folder: Path) -> Catalogued:
    from reid_engine.engine import Engine
    from reid_engine.networks.catalogue import make_catalogue
    from reid_engine.parts.saved import saved_finder
    from reid_engine.search.head import Head
    from reid_engine.studies.folder import Study
    from reid_engine.studies.linking import cached_network

    study = Study(folder)
    with plain_errors():
        decisions, threshold = study.decisions(), study.threshold()
        engine = Engine()
        reading = read_crops(study, engine, saved_finder(engine, study))
        head = Head.starting(engine.encoder_version)
        network = cached_network(reading.crops, reading.keypoints, head)
    catalogue = make_catalogue(network, decisions, threshold)
    return Catalogued(study, engine, reading, network, catalogue)


def read_crops(study: Study, engine: Engine, finder: PartFinder | None) -> Reading:
    reading = study.read(engine, *((finder.find_boxes, finder.version) if finder else ()))
    for file, reason in reading.bad_files.items():
        click.echo(f"Skipped {click.format_filename(file)}: {reason}", err=True)
    for name in reading.empty_files:
        click.echo(f"No animal was found in {click.format_filename(study.folder / name)}", err=True)
    if not reading.crops:
        folder = click.format_filename(study.folder)
        raise click.ClickException(f"There is no photo or video of an animal in {folder}.")
    return reading
