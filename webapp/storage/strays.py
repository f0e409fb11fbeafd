"""A crash or a rollback can leave a file that no row names, and that nobody could then delete.

So each file is noted on this machine until its transaction has settled it. Only noted files are
ever swept, so a site that is started on the wrong database deletes nothing else.
"""

import logging
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from urllib.parse import quote, unquote

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, models

from reid_engine.folders import data_dir

logger = logging.getLogger(__name__)

# Far longer than any transaction.
SETTLED_SECONDS = 1800
_SWEEP_SECONDS = 600


def note(name: str) -> None:
    # A full disk must not stop a deletion.
    with suppress(OSError):
        _folder().mkdir(mode=0o700, exist_ok=True)
        _note_of(name).touch()


def settle(name: str) -> None:
    _note_of(name).unlink(missing_ok=True)


def sweep() -> None:
    noted = {unquote(path.name) for path in _folder().glob("*") if _is_old(path)}
    for name in noted - _named_by_rows(noted):
        default_storage.delete(name)
    for name in noted:
        settle(name)


def start_sweeping() -> None:
    """In every process that stores files, since each may be alone on its machine."""
    Thread(target=_keep_sweeping, daemon=True).start()


def _keep_sweeping() -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        try:
            sweep()
        except Exception:
            logger.exception("Could not sweep stray files")
        connection.close()


def _named_by_rows(names: set[str]) -> set[str]:
    return {
        name
        for model in apps.get_models()
        for field in model._meta.fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.filter(**{f"{field.name}__in": names}).values_list(
            field.name, flat=True
        )
    }


def _is_old(path: Path) -> bool:
    with suppress(FileNotFoundError):
        return path.stat().st_mtime < time.time() - SETTLED_SECONDS
    return False


def _note_of(name: str) -> Path:
    return _folder() / quote(name, safe="")


def _folder() -> Path:
    return data_dir() / "unsettled"
