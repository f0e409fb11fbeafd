"""What the commands that prepare and describe crops have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from webapp.cli.study.shared import plain_errors

if TYPE_CHECKING:
    from reid_engine.engine import Engine
    from reid_engine.recognition.describing import Describer
    from reid_engine.studies.folder import Study

Command = TypeVar("Command", bound=Callable[..., None])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead.")


def preparation_options(command: Command) -> Command:
    heading = "Turn each animal to face up, by its head's box or else its mask's axis."
    command = click.option("--clahe", is_flag=True, help="Even out the contrast.")(command)
    return click.option("--heading", is_flag=True, help=heading)(command)


def describer_of(engine: Engine, study: Study, heading: bool, clahe: bool) -> Describer:
    from reid_engine.parts.saved import saved_finder
    from reid_engine.recognition.describing import Describer
    from reid_engine.recognition.preparation import Preparation

    return Describer(engine, study, Preparation(heading, clahe), saved_finder(engine, study))


@contextmanager
def learning_errors() -> Iterator[None]:
    from reid_engine.recognition.examples import TooFewExamples

    with plain_errors():
        try:
            yield
        except TooFewExamples as error:
            raise click.ClickException(str(error)) from error


def write_plot(file: Path, svg: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(svg)
    click.echo(f"Wrote {click.format_filename(file)}.", err=True)
