"""Opens a photo within the limits. The content decides the format."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

import pillow_heif
from PIL import AvifImagePlugin, ExifTags, Image, TiffImagePlugin, WebPImagePlugin

from reid_engine.confinement import Allowance, NotTried, Overrun, confined_on
from reid_engine.media.errors import Cause, MediaError
from reid_engine.media.metering import Exhausted, MeteredFile

MAX_BYTES = 250_000_000
MAX_PIXELS = 220_000_000
# The most that a JPEG can state. Each row costs memory, however narrow it is.
MAX_SIDE = 65_535

# The pixel limit of each format that is read. Cameras write the first three; the others'
# decoders hold several copies of the whole picture.
_FORMATS = {
    **dict.fromkeys(("JPEG", "PNG", "HEIF"), MAX_PIXELS),
    AvifImagePlugin.AvifImageFile.format: 70_000_000,
    WebPImagePlugin.WebPImageFile.format: 70_000_000,
    TiffImagePlugin.TiffImageFile.format: 110_000_000,
    **dict.fromkeys(("GIF", "BMP"), 110_000_000),
}
# A header that takes more is first tried in a process of its own.
_USUAL_HEADER_READS = 5_000
_USUAL_HEADER_BYTES = 1_000_000
_USUAL_HEADER_SECONDS = 0.2
_USUAL_AVIF_BYTES = 4_000_000
_HEADER_SECONDS = 3
_PIXEL_READS = 1_000_000
_PIXEL_SECONDS = 60
_HUGE_BYTES = 30_000_000
# Threads take turns with huge photos, so that a process needs the memory of only one.
ONE_HUGE_PHOTO = threading.RLock()

Image.preinit()
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow refuses twice this, and in an AVIF's frames half of it, whatever the header says.
Image.MAX_IMAGE_PIXELS = 2 * _FORMATS["AVIF"]
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@contextmanager
def opened(source: Path | BinaryIO) -> Iterator[tuple[BinaryIO, Image.Image]]:
    """Apply the limits, name the cause of any failure, and leave a caller's file rewound."""
    with ExitStack() as stack:
        file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        stack.callback(file.seek, 0)
        length = file.seek(0, os.SEEK_END)
        file.seek(0)
        start = file.read(16).ljust(16)
        if length == 0:
            raise MediaError(Cause.EMPTY)
        if length > MAX_BYTES:
            raise MediaError(Cause.TOO_LARGE, f"{MAX_BYTES // 10**6} MB")
        # Merely opening reads some formats whole, and paints a GIF's background.
        if length > _HUGE_BYTES or start.startswith(b"GIF8"):
            stack.enter_context(ONE_HUGE_PHOTO)
        try:
            yield file, _open(file, length, start)
        except (MediaError, MemoryError, NotTried):
            raise
        except (Exhausted, Overrun) as error:
            raise MediaError(Cause.TOO_COMPLEX) from error
        except Image.DecompressionBombError as error:
            raise _too_many_pixels(MAX_PIXELS) from error
        except Exception as error:  # Decoders raise almost any type on damaged data.
            is_photo = any(accepts(start) for name in _FORMATS if (accepts := Image.OPEN[name][1]))
            raise MediaError(Cause.CUT_OFF if is_photo else Cause.UNREADABLE) from error


def _open(file: BinaryIO, length: int, start: bytes) -> Image.Image:
    metered, image = MeteredFile(file), None
    # Pillow reads an AVIF at one go, and its EXIF from that copy.
    if length <= _USUAL_AVIF_BYTES or start[4:8] != b"ftyp" or start[8:11] == b"hei":
        metered.allow(_USUAL_HEADER_READS, _USUAL_HEADER_SECONDS, _USUAL_HEADER_BYTES)
        with suppress(Exhausted):
            image = _read_header(cast(BinaryIO, metered))
    if image is None:
        megabytes = 150 + 3 * length / 10**6
        confined_on(file, _try_header, Allowance("photo", megabytes, _HEADER_SECONDS))
        metered.allow()
        image = _read_header(cast(BinaryIO, metered))
    metered.allow(_PIXEL_READS, _PIXEL_SECONDS)
    return image


def _try_header(file: BinaryIO) -> None:
    _read_header(file)


def _read_header(file: BinaryIO) -> Image.Image:
    image = Image.open(file, formats=list(_FORMATS))
    sizes = [image.size]
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        # A whole tile is decoded, however little of it the picture covers.
        tags = image.tag_v2
        sizes.append((tags.get(ExifTags.Base.TileWidth, 1), tags.get(ExifTags.Base.TileLength, 1)))
        # Decoding would read these, past the watch on the header.
        for group in (ExifTags.IFD.Exif, ExifTags.IFD.GPSInfo, ExifTags.IFD.Interop):
            with suppress(KeyError, OSError, SyntaxError, TypeError, ValueError):
                image.getexif().get_ifd(group)
    # A phone's JPEG with a depth or gain map opens as "MPO".
    limit = _FORMATS.get(image.format or "", MAX_PIXELS)
    if any(width * height > limit for width, height in sizes):
        raise _too_many_pixels(limit)
    if max(image.size) > MAX_SIDE:
        raise MediaError(Cause.TOO_MANY_PIXELS, f"{MAX_SIDE:,} along a side")
    return image


def _too_many_pixels(limit: int) -> MediaError:
    return MediaError(Cause.TOO_MANY_PIXELS, f"{limit // 10**6} megapixels")
