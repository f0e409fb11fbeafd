"""Box files on disk, for a study that is a folder."""

from collections.abc import Sequence
from pathlib import Path

from reid_engine.media.listing import list_files
from reid_engine.parts.boxes import BoxError
from reid_engine.parts.importing import (
    MAX_BYTES,
    TOO_LARGE,
    ImportedBoxes,
    may_hold_boxes,
    read_boxes,
)


def read_box_files(sources: Sequence[Path], study: Path) -> ImportedBoxes:
    """Each source is a file, a ZIP or a folder. Raises BoxError."""
    archives = [source for source in sources if source.suffix.lower() == ".zip"]
    listed = (file for s in sources for file in (list_files(s) if s.is_dir() else [s]))
    files = [file for file in listed if may_hold_boxes(file.name)]
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise BoxError(TOO_LARGE)
    photos = [file for file in list_files(study) if not may_hold_boxes(file.name)]
    return read_boxes(
        {file.as_posix(): file for file in [*files, *archives]},
        [photo.relative_to(study).as_posix() for photo in photos],
    )
