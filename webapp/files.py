"""Stored files live exactly as long as their rows."""

from functools import partial
from typing import Any

from django.db import connection, models, transaction
from django.db.models.fields.files import FieldFile

from webapp.ids import public_id
from webapp.storage import strays


def random_name(instance: models.Model, name: str) -> str:
    """A sender's file name never reaches the disk. Subfolders keep each folder small."""
    stem = public_id()
    stored = f"{instance._meta.model_name}s/{stem[:2]}/{stem}"
    strays.note(stored)
    # Outside a transaction the row comes later, if at all, so the sweep has to look.
    if connection.in_atomic_block:
        transaction.on_commit(partial(strays.settle, stored))
    return stored


def discard(file: FieldFile) -> None:
    if file.name:
        strays.note(file.name)
        transaction.on_commit(partial(file.storage.delete, file.name))
        transaction.on_commit(partial(strays.settle, file.name))


def discard_files(instance: models.Model, **_: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField):
            discard(getattr(instance, field.name))
