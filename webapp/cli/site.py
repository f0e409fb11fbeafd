"""For commands that work on a running site."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click
import django

from reid_engine.folders import data_dir
from webapp.refusals import Refusal
from webapp.services.loading import loading


def load_django() -> None:
    """Call this before importing anything that imports Django's models."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    with loading():
        django.setup()


@contextmanager
def own_servers(may_be_new: bool = False) -> Iterator[None]:
    """For a command that also works while the site is down."""
    from webapp.services.manage import database

    if not (may_be_new or os.environ.get("DATABASE_URL") or (data_dir() / "postgres").exists()):
        raise click.ClickException(f"{data_dir()} holds no site. Name its folder with --data-dir.")
    with database():
        load_django()
        yield


def connect() -> None:
    load_django()
    from webapp.health.checks import missing_for_search

    if "database" in missing_for_search():
        raise click.ClickException(
            f"No site is running on {data_dir()}. Start it with `homeward up`, or name its folder "
            "with --data-dir."
        )


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except (Refusal, OSError) as error:
        raise click.ClickException(str(error)) from error
