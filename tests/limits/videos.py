"""Videos that are small to send and would be huge or slow to read."""

import io
import struct
from fractions import Fraction

import av
import numpy as np

from tests.limits.pictures import flat_rows, patched, png
from tests.media.films import counting, film


def of_frames(side, times):
    """Each frame is a black PNG, which costs nothing to make."""
    file, picture = io.BytesIO(), png(side, side, flat_rows(side, side))
    with av.open(file, "w", format="mov") as container:
        stream = container.add_stream("png", 10)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = side, side, "monob"
        stream.time_base = Fraction(1, 10_000)
        for time in times:
            container.mux(_packet(picture, stream, time))
    return file.getvalue()


def _packet(data, stream, time):
    packet = av.Packet(data)
    packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 10_000), True
    packet.pts = packet.dts = round(time * 10_000)
    return packet


def stating(seconds, lasting):
    whole = film(io.BytesIO(), counting(3), [0, 1, lasting], format="matroska").getvalue()
    return patched(whole, b"\x44\x89\x88", 3, struct.pack(">d", seconds * 1000))


def of_false_index(frames):
    """Its tables claim that many frames of one byte, and FFmpeg builds an index of them all."""
    whole, count = of_frames(8, [0]), struct.pack(">I", frames)
    whole = patched(whole, b"stsz", 8, struct.pack(">I", 1) + count)
    return patched(patched(whole, b"stts", 12, count), b"stsc", 16, count)


def _flat_h264(side):
    picture = np.zeros((side, side, 3), np.uint8)
    return film(
        io.BytesIO(), [picture], format="mpegts", options={"preset": "ultrafast"}
    ).getvalue()


def of_streams(count, side=2400):
    """Opening a file decodes a frame of each, and keeps them all."""
    file = io.BytesIO()
    with av.open(io.BytesIO(_flat_h264(side))) as one, av.open(file, "w", format="mpegts") as many:
        data = bytes(next(one.demux()))
        streams = [many.add_stream_from_template(one.streams.video[0]) for _ in range(count)]
        for stream in streams:
            many.mux(_packet(data, stream, 0))
    return file.getvalue()
