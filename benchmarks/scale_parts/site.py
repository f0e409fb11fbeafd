"""A data folder with its servers running, and Django set up on them."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import django

from webapp.services.manage import database

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path, resolve_path=True),
    help="Keeps the filled database there, for the next run.",
)


@contextmanager
def running(folder: Path | None) -> Iterator[None]:
    with ExitStack() as stack:
        if folder is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "site"
            # Postgres may run as another user.
            folder.parent.chmod(0o755)
        os.environ |= {
            "HOMEWARD_DATA_DIR": str(folder),
            "DJANGO_SETTINGS_MODULE": "webapp.settings",
            "HOMEWARD_METRICS_TOKEN": "benchmark",
            "HOMEWARD_LIMIT_FACTOR": "1000",
        }
        stack.enter_context(database())
        django.setup()
        logging.disable(logging.INFO)
        yield
