"""Photos that are small to send and would be huge or slow to decode."""

import io
import struct
import zlib

import pillow_heif
from PIL import Image

pillow_heif.register_heif_opener()

SHORT, LONG, RATIONAL = 3, 4, 5


def small(format_name, **options):
    file = io.BytesIO()
    Image.new("RGB", (64, 64), "tan").save(file, format_name, **options)
    return file.getvalue()


def patched(data, marker, offset, new):
    start = data.index(marker) + offset
    return data[:start] + new + data[start + len(new) :]


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(width, height, rows=b"", before=b"", after=b"", depth=1, colour_type=0):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + before + chunk(b"IDAT", rows) + after + chunk(b"IEND", b"")
    )


def flat_rows(width, height):
    return zlib.compress(bytes((1 + (width + 7) // 8) * height), 1)


def png_with(before=b"", after=b""):
    return png(8, 8, flat_rows(8, 8), before, after)


def packed_text(size):
    return chunk(b"zTXt", b"name\0\0" + zlib.compress(bytes(size)))


def spoilt_texts(count):
    """Each fails its checksum once it is unpacked, so Pillow's own limit counts none of them."""
    return chunk(b"zTXt", b"name\0\0" + zlib.compress(bytes(10**6))[:-4] + b"oops") * count


def jpeg(side, progressive=False):
    frame = b"\xff\xc2" if progressive else b"\xff\xc0"
    return patched(small("JPEG", progressive=progressive), frame, 5, struct.pack(">HH", side, side))


def jpeg_of_scans(scans, side=2000):
    whole = jpeg(side, progressive=True)
    last = whole[whole.rindex(b"\xff\xda") : -2]
    return whole[:-2] + last * scans + whole[-2:]


def jpeg_with(segments):
    whole = small("JPEG")
    return whole[:2] + segments + whole[2:]


def directory(tags, data=b""):
    """As in TIFF and EXIF: each tag's type, count and value. `data` lies at offset 8."""
    entries = b"".join(struct.pack("<HHII", tag, *tags[tag]) for tag in sorted(tags))
    start = b"II*\0" + struct.pack("<I", 8 + len(data))
    return start + data + struct.pack("<H", len(tags)) + entries + bytes(4)


def fractions(tag, count):
    return directory({tag: (RATIONAL, count, 8)}, struct.pack("<II", 1000, 999) * count)


def jpeg_with_exif(exif):
    pieces = (b"Exif\0\0" + exif[start : start + 65_000] for start in range(0, len(exif), 65_000))
    return jpeg_with(b"".join(b"\xff\xe1" + struct.pack(">H", len(p) + 2) + p for p in pieces))


def tiff(width, height, tags=None, data=bytes(64)):
    values = {256: width, 257: height, 258: 8, 262: 1, 273: 8, 278: height, 279: len(data)}
    return directory({tag: (LONG, 1, value) for tag, value in values.items()} | (tags or {}), data)


def tiff_of_one_tile(side):
    data = zlib.compress(bytes(10**6))
    values = {256: 8, 257: 8, 258: 8, 259: 8, 262: 1, 322: side, 323: side, 324: 8, 325: len(data)}
    return directory({tag: (LONG, 1, value) for tag, value in values.items()}, data)


def tiff_of_strips(count):
    return tiff(8, 8, {273: (SHORT, count, 8), 278: (LONG, 1, 1)}, b"\x08\x01" * count)


def gif(screen, frame, frames=1):
    """Each frame asks for its background to be restored."""
    start = b"GIF89a" + struct.pack("<HHBBB", screen, screen, 0x80, 0, 0) + b"\0\0\0\xff\xff\xff"
    control = b"\x21\xf9\x04\x08\0\0\0\0"
    picture = b"," + struct.pack("<HHHHB", 0, 0, frame, frame, 0) + b"\x02\x02\x44\x01\0"
    return start + (control + picture) * frames + b";"


def webp(side):
    size = (side - 1) | (side - 1) << 14
    return patched(small("WEBP", lossless=True), b"VP8L", 9, struct.pack("<I", size))


def bmp(side):
    return patched(small("BMP"), b"BM", 18, struct.pack("<II", side, side))


def boxed(format_name, side):
    """A HEIC or an AVIF."""
    return patched(small(format_name), b"ispe", 8, struct.pack(">II", side, side))
