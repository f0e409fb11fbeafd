"""A video's way through the vision worker, a few seconds of work at a time."""

from collections.abc import Sequence
from pathlib import Path

from reid_engine.media.errors import MediaError
from reid_engine.video.looks import Step
from reid_engine.video.scan import scan_step
from tasks.engines import Engines
from tasks.running import dying_if_stuck
from webapp.matching import matchers
from webapp.uploads import individuals, receiving, scans
from webapp.uploads.models import Individual, Upload


def scan_uploads(engines: Engines, ids: Sequence[int], priority: int) -> None:
    for upload in Upload.objects.filter(pk__in=ids, state=Upload.State.WAITING):
        try:
            _scan_further(engines, upload, priority)
        except MediaError as error:
            receiving.fail(upload.pk, error.cause)


def _scan_further(engines: Engines, upload: Upload, priority: int) -> None:
    stored = upload.steps.last()
    previous = Step.from_bytes(bytes(stored.content)) if stored else None
    if previous and previous.done:
        scans.finish_scan(upload, previous, priority)
        return
    encoder = stored.encoder if stored else matchers.live().encoder
    engine, path = engines.named(encoder), Path(upload.file.path)
    with dying_if_stuck():
        step = scan_step(engine, path, previous)
    scans.store_step(upload, stored.number + 1 if stored else 0, step, encoder, priority)


@dying_if_stuck()
def crop_individuals(ids: Sequence[int], priority: int) -> None:
    for individual in Individual.objects.filter(pk__in=ids):
        individuals.cut_crops(individual, priority)
