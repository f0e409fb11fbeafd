"""Comparing the markings of a study's shortlisted pairs."""

from collections.abc import Generator

from reid_engine.engine import Engine
from reid_engine.networks.keypoints import match_keypoints
from webapp.studies import pairs
from webapp.studies.models import Pair, Work

_PAIRS_AT_ONCE = 100


def compare(engine: Engine, work: Work) -> Generator[float, None, None]:
    study = work.study
    waiting = study.pairs.filter(inliers=None).order_by("pk")
    total, left = study.pairs.count(), waiting.count()
    while batch := list(waiting[:_PAIRS_AT_ONCE]):
        keypoints = pairs.keypoints_of(
            [pk for one in batch for pk in (one.first_id, one.second_id)]
        )
        for one in batch:
            one.inliers = match_keypoints(keypoints[one.first_id], keypoints[one.second_id]).inliers
        Pair.objects.bulk_update(batch, ["inliers"])
        left -= len(batch)
        yield 1 - left / total
