"""A large site's index on a match worker's disk. Postgres can always make it again."""

import logging
import shutil
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from reid_engine.folders import data_dir
from reid_engine.search.gallery import Gallery
from reid_engine.search.snapshot import DamagedSnapshotError, read_snapshot, write_snapshot
from webapp.matching import matchers
from webapp.matching.models import Matcher
from webapp.matching.vectors import listings_of
from webapp.reports.changes import latest_position
from webapp.reports.models import Report

logger = logging.getLogger(__name__)


class Snapshot(NamedTuple):
    gallery: Gallery[int]
    # It holds every change up to here, and perhaps some later ones.
    position: int
    written_at: float


def write(matcher: Matcher) -> None:
    root = _folder(matcher).parent
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(root / "lock"):
        draft = root / "unfinished"
        shutil.rmtree(draft, ignore_errors=True)
        position = latest_position()
        listings = listings_of(Report.objects.matched(), matcher.encoder_version)
        write_snapshot(draft, matcher.load_head(), listings)
        (draft / "position").write_text(str(position))
        # The old one goes, as do those of retired matchers: they hold deleted reports' vectors.
        kept = {draft, *(_folder(other) for other in matchers.in_use() if other != matcher)}
        for folder in set(filter(Path.is_dir, root.iterdir())) - kept:
            shutil.rmtree(folder)
        draft.rename(_folder(matcher))


def read(matcher: Matcher, is_new: bool = False) -> Snapshot | None:
    folder = _folder(matcher)
    if not folder.exists():
        return None
    try:
        position = int((folder / "position").read_text())
        if position > latest_position():
            raise ValueError("The database has gone back to a backup.")
        written_at = (folder / "position").stat().st_mtime
        return Snapshot(read_snapshot(folder, matcher.load_head(), is_new), position, written_at)
    except (DamagedSnapshotError, OSError, ValueError) as error:
        logger.warning("The index's snapshot will be made again. %s", error)
        shutil.rmtree(folder, ignore_errors=True)
        return None


def _folder(matcher: Matcher) -> Path:
    # The time tells it from another site's matcher of the same number.
    return data_dir() / "index" / f"{matcher.pk}-{matcher.created_at:%Y%m%d%H%M%S%f}"
