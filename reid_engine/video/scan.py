"""Scans a video for animals, all at once or in short steps that can be stored and resumed."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from time import monotonic

from reid_engine.engine import Engine
from reid_engine.media import preview
from reid_engine.media.frames import Frame
from reid_engine.media.video import check_video, describe_video, read_frame, read_frames, slot_of
from reid_engine.values import WHOLE_PICTURE, Crop
from reid_engine.video.individuals import find_individuals
from reid_engine.video.looking import look_at
from reid_engine.video.looks import Look, Step

STEP_SECONDS = 2.0

# Looks a second. Each divides the preview's rate, so a step looks at the same frames as `scan`.
_RATES = (6, 4, 3, 2)
# A short clip gets a higher rate, as long as its looks stay below this number.
_CHEAP_LOOKS = 30
# A stretch of this many looks depends on no other, so where steps end never changes the result.
_STRETCH_LOOKS = 4


def look_rate(seconds: float) -> int:
    return next((rate for rate in _RATES if rate * seconds <= _CHEAP_LOOKS), _RATES[-1])


def scan(engine: Engine, video: Path, seconds: float) -> Iterator[Look]:
    """All the looks at a video that `check_video` accepted and found to be `seconds` long."""
    rate = look_rate(seconds)
    for _, frames in groupby(read_frames(video, rate=rate), lambda f: _stretch_of(f, rate)):
        yield from look_at(engine, list(frames))


def scan_step(
    engine: Engine, video: Path, previous: Step | None = None, work_seconds: float = STEP_SECONDS
) -> Step:
    """Goes on from `previous`, and stops at the first chance after `work_seconds`.

    `check_video` must have accepted the video.
    """
    if previous is None:
        info = describe_video(video)
        previous = Step((), b"", 0, info.seconds, (info.width, info.height))
    piece = io.BytesIO()
    frames = read_frames(video, previous.until, preview.FRAMES_PER_SECOND)
    with closing(frames), preview.preview_piece(piece, previous.size) as show:
        looks, until = _work_on(engine, frames, look_rate(previous.seconds), show, work_seconds)
    step = replace(previous, looks=tuple(looks), preview=piece.getvalue())
    if until is not None:
        return replace(step, until=until)
    read = describe_video(video).as_decoded_to(looks[-1].time if looks else previous.until)
    return replace(step, until=read.seconds, done=True, cut_off=read.cut_off)


def main_crops(engine: Engine, video: Path) -> list[Crop]:
    """The best crops of the most prominent individual, or else the whole of the middle frame."""
    info = check_video(video)
    looks = list(scan(engine, video, info.seconds))
    for individual in find_individuals(looks):
        return [shot.crop for shot in individual.shots]
    return engine.embed([(read_frame(video, looks[len(looks) // 2].time), WHOLE_PICTURE)])


def _stretch_of(frame: Frame, rate: int) -> int:
    return slot_of(frame.time, rate) // _STRETCH_LOOKS


def _work_on(
    engine: Engine,
    frames: Iterable[Frame],
    rate: int,
    show: Callable[[Frame], None],
    work_seconds: float,
) -> tuple[list[Look], float | None]:
    """The looks of whole stretches, and the time of the first frame that is left, if any."""
    looks: list[Look] = []
    waiting: dict[int, Frame] = {}
    stretch, deadline, began = None, 0.0, monotonic()
    for frame in frames:
        if stretch is None:
            # Where key frames lie far apart, each step would seek for longer than it works.
            seeking = monotonic() - began
            deadline = monotonic() + work_seconds * max(1, seeking / STEP_SECONDS)
        elif _stretch_of(frame, rate) != stretch:
            looks += look_at(engine, list(waiting.values()))
            waiting.clear()
            if monotonic() >= deadline:
                return looks, frame.time
        stretch = _stretch_of(frame, rate)
        waiting.setdefault(slot_of(frame.time, rate), frame)
        show(frame)
    return looks + look_at(engine, list(waiting.values())), None
