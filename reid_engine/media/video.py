"""Checks and reads video files. Time is counted in seconds from the first frame."""

import math
import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from reid_engine.confinement import Allowance, Overrun, confined_on
from reid_engine.media.containers import demuxer_of, open_video, rewound
from reid_engine.media.errors import Cause, MediaError
from reid_engine.media.frames import Frame
from reid_engine.values import Pixels

MAX_BYTES = 2_000_000_000
MAX_SECONDS = 20 * 60
# In any one second. Phones reach 960 frames at 1080p, and 60 at 8K.
MAX_FRAME_RATE = 1000
MAX_PIXEL_RATE = 5_000_000_000

# Slow motion with sound, for the longest time allowed.
_MAX_PACKETS = MAX_SECONDS * 500
# For reading the index and a first frame. Each 25 MB of the file adds a second.
_CHECK_MEGABYTES = 1000
_CHECK_SECONDS = 10
# Whole files end up to a few frames before the time that their header states.
_END_SLACK_SECONDS = 0.3
# A reader that takes only some frames stops at most this long before the last one.
_UNSEEN_END_SECONDS = 1


@dataclass(frozen=True)
class VideoInfo:
    # As a player shows it.
    width: int
    height: int
    # Of the part that is there.
    seconds: float
    cut_off: bool
    frame_times: tuple[float, ...] = field(repr=False)

    def as_decoded_to(self, time: float) -> "VideoInfo":
        """Corrected for a file whose frames are all there, but stop making sense after `time`."""
        if self.frame_times[-1] - time <= _UNSEEN_END_SECONDS:
            return self
        return replace(self, seconds=time, cut_off=True)


def is_video(source: Path | BinaryIO) -> bool:
    """By content. True for sound and for broken videos too: `check_video` says what is wrong."""
    return demuxer_of(source) is not None


def check_video(source: Path | BinaryIO) -> VideoInfo:
    """Raises MediaError unless the video can be used. Decodes only its first frame."""
    with rewound(source) as file:
        size = file.seek(0, os.SEEK_END)
        if size == 0:
            raise MediaError(Cause.EMPTY)
        if size > MAX_BYTES:
            raise MediaError(Cause.TOO_LARGE, f"{MAX_BYTES // 10**9} GB")
        allowance = Allowance("video", _CHECK_MEGABYTES, _CHECK_SECONDS + size / 25e6)
        try:
            return confined_on(file, describe_video, allowance)
        except Overrun as error:
            raise MediaError(Cause.TOO_COMPLEX) from error


def describe_video(source: Path | BinaryIO) -> VideoInfo:
    """What `check_video` gave for a file, without the cost of another process."""
    with open_video(source) as (container, stream):
        times, seconds, cut_off = _survey(container, stream)
    with open_video(source) as (container, stream):
        # Each thread would hold a frame of its own before the first came out.
        stream.cctx.thread_count = 1
        frames = decode(packets_of(container, stream), stream)
        size = next((frame.size for frame in frames if frame.time >= 0), None)
    if size is None or not times:
        raise MediaError(Cause.CUT_OFF)
    return VideoInfo(*size, seconds, cut_off, tuple(sorted(times)))


def read_frames(
    source: Path | BinaryIO, start: float = 0, rate: int | None = None
) -> Generator[Frame, None, None]:
    """The frames from `start` on, as far as they can be read.

    With `rate`, time is cut into that many slots a second, and only each slot's first is given.
    """
    # Some containers have no index, and seek to a key frame after the time that was asked for.
    lead = 0.0
    while True:
        with open_video(source) as (container, stream):
            packets = _packets_from(container, stream, start - lead)
            frames = decode(packets, stream, start, rate)
            first = next(frames, None)
            if start <= lead or (first is not None and first.time <= start):
                frames = chain([first], frames) if first else frames
                wanted = dropwhile(lambda frame: frame.time < start, frames)
                yield from _first_of_each_slot(wanted, rate) if rate else wanted
                return
        lead = 4 * lead + 2


def read_frame(source: Path | BinaryIO, time: float) -> Pixels:
    """The picture at `time`, or the first one after it."""
    with closing(read_frames(source, time)) as frames:
        for frame in frames:
            return frame.pixels()
    raise MediaError(Cause.CUT_OFF)


def slot_of(time: float, rate: int) -> int:
    # Matroska rounds its times to a millisecond, so a slot's first frame can be that early.
    return math.floor((time + 0.001) * rate)


def decode(
    packets: Iterable[av.Packet[Any]],
    stream: VideoStream,
    start: float = 0,
    rate: int | None = None,
) -> Iterator[Frame]:
    """Leaves out damaged frames, and unwanted ones that no other frame is built from."""
    earliest: dict[int, float] = {}
    # An error on a file's torn last packet would lose the frames that the decoder still holds.
    whole = (packet for packet in packets if packet.is_keyframe or not packet.is_corrupt)
    for packet in chain(whole, [None]):
        if packet is not None and packet.pts is not None:
            time = _seconds(packet.pts, stream)
            wanted = time >= start
            if wanted and rate:
                # Packets come out of order, so any that is its slot's earliest so far may be it.
                slot = slot_of(time, rate)
                earliest[slot] = min(time, earliest.get(slot, time))
                wanted = earliest[slot] == time
            stream.cctx.skip_frame = "DEFAULT" if wanted else "NONREF"
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                if (ticks := frame.best_effort_timestamp) is not None:
                    yield Frame(_seconds(ticks, stream), frame, float(stream.sample_aspect_ratio))


def _first_of_each_slot(frames: Iterable[Frame], rate: int) -> Iterator[Frame]:
    last = -1
    for frame in frames:
        if (slot := slot_of(frame.time, rate)) > last:
            last = slot
            yield frame


def _seconds(ticks: int, stream: VideoStream) -> float:
    return float((ticks - (stream.start_time or 0)) * stream.time_base)


def packets_of(container: InputContainer, *streams: av.stream.Stream) -> Iterator[av.Packet[Any]]:
    # An error here is where a broken file ends.
    with suppress(av.FFmpegError, OSError):
        yield from (packet for packet in container.demux(*streams) if packet.size)


def _packets_from(
    container: InputContainer, stream: VideoStream, time: float
) -> Iterator[av.Packet[Any]]:
    if time <= 0:
        return packets_of(container, stream)
    with suppress(av.FFmpegError):
        ticks = round(time / float(stream.time_base)) + (stream.start_time or 0)
        container.seek(ticks, stream=stream)
    return dropwhile(lambda packet: not packet.is_keyframe, packets_of(container, stream))


def _survey(container: InputContainer, stream: VideoStream) -> tuple[list[float], float, bool]:
    """Each frame's time, the length, and whether the file is cut off.

    It goes by the packets, since a header can be wrong and a browser's recording states no length.
    """
    times: list[float] = []
    seconds = reached = 0.0
    ends_mid_packet = False
    frames_by_second: Counter[int] = Counter()
    for count, packet in enumerate(packets_of(container, stream, *container.streams.audio)):
        ends_mid_packet = packet.is_corrupt
        ticks = packet.dts if packet.pts is None else packet.pts
        if ticks is not None:
            end = ticks + (packet.duration or 0)
            reached = max(reached, float(end * packet.time_base))
            if packet.stream_index == stream.index and not packet.is_discard:
                times.append(_seconds(ticks, stream))
                seconds = max(seconds, _seconds(end, stream))
        if packet.stream_index == stream.index:
            frames_by_second[int(seconds if ticks is None else _seconds(ticks, stream))] += 1
        if seconds > MAX_SECONDS + _END_SLACK_SECONDS or count > _MAX_PACKETS:
            raise MediaError(Cause.TOO_LONG, f"{MAX_SECONDS // 60} minutes")
    _check_rate(max(frames_by_second.values(), default=0), stream)
    stated = (container.duration or 0) / av.time_base
    return times, seconds, ends_mid_packet or reached < stated - _END_SLACK_SECONDS


def _check_rate(frames: int, stream: VideoStream) -> None:
    """A worker cannot stop inside a second of video, and others would wait behind it."""
    most = min(MAX_FRAME_RATE, MAX_PIXEL_RATE // max(1, stream.cctx.width * stream.cctx.height))
    if frames > most:
        raise MediaError(Cause.TOO_COMPLEX, f"{most} frames a second")
