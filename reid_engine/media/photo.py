"""Photos as people send them, to upright sRGB pixels."""

import io
import math
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from reid_engine.media.colour import flatten, to_srgb
from reid_engine.media.opening import ONE_HUGE_PHOTO, opened
from reid_engine.media.pictures import fit_within, shrink
from reid_engine.values import Pixels

# Leaves an animal that fills a seventh of the frame enough pixels for the encoder.
LONGEST_SIDE = 1600

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 4_000_000
_HUGE_PIXELS = 30_000_000
# Cameras keep to 64 KB. Parsed, it can take thirty times its size.
_MOST_EXIF_BYTES = 1_000_000


def check_photo(source: Path | BinaryIO) -> None:
    """Raise MediaError for what the header gives away. Only decoding finds a missing end."""
    with opened(source):
        pass


def load_photo(source: Path | BinaryIO, longest_side: int = LONGEST_SIDE) -> Pixels:
    """The photo, or an animation's first frame, no larger than `longest_side`."""
    with opened(source) as (file, image):
        huge = image.width * image.height > _HUGE_PIXELS
        image.draft(None, fit_within(image.size, longest_side))
        with ONE_HUGE_PHOTO if huge else nullcontext():
            small = _decode(file, image, factor=max(1, max(image.size) // longest_side))
        small = small.resize(fit_within(small.size, longest_side), Image.Resampling.BICUBIC)
        small = to_srgb(small, image.info.get("icc_profile"))
        turn = _UPRIGHT.get(_orientation(image))
        return np.array(small if turn is None else small.transpose(turn))


def exif_of(source: Path | BinaryIO) -> dict[int, object]:
    """The tags that describe the exposure, by number."""
    with opened(source) as (_, image):
        return dict(_exif(image).get_ifd(ExifTags.IFD.Exif))


def encode_jpeg(pixels: Pixels, longest_side: int | None = None) -> bytes:
    """A JPEG that carries nothing but the pixels."""
    encoded = io.BytesIO()
    picture = shrink(pixels, longest_side) if longest_side else pixels
    Image.fromarray(picture).save(encoded, "JPEG", quality=88)
    return encoded.getvalue()


def _decode(file: BinaryIO, image: Image.Image, factor: int) -> Image.Image:
    if image.format == "HEIF":
        # Straight from libheif's buffer: Pillow's copy of it would double the memory.
        rows = np.asarray(pillow_heif.open_heif(file))
        size = (rows.shape[1], rows.shape[0])
        return _reduce(size, factor, lambda top, end: Image.fromarray(rows[top:end]))
    return _reduce(image.size, factor, lambda top, end: image.crop((0, top, image.width, end)))


def _reduce(
    size: tuple[int, int], factor: int, band: Callable[[int, int], Image.Image]
) -> Image.Image:
    """Flatten and shrink a band of rows at a time, so no second full-size picture exists."""
    width, height = size
    step = factor * math.ceil(_BAND_PIXELS / width / factor)
    bands = {
        top // factor: flatten(band(top, min(top + step, height))).reduce(factor)
        for top in range(0, height, step)
    }
    small = Image.new(bands[0].mode, (bands[0].width, math.ceil(height / factor)))
    for top, reduced in bands.items():
        small.paste(reduced, (0, top))
    return small


def _orientation(image: Image.Image) -> int:
    try:
        return int(_exif(image).get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError):
        return 1  # Damaged metadata is no reason to refuse a sound picture.


def _exif(image: Image.Image) -> Image.Exif:
    if len(image.info.get("exif") or b"") > _MOST_EXIF_BYTES:
        return Image.Exif()
    # A PNG's own method would decode the whole picture, to look behind it.
    return Image.Image.getexif(image)
