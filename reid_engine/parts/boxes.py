"""What the readers of box files share."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence

from reid_engine.values import Detection

MOST_PER_PHOTO = 1000
UNNAMED = "part"
_LONGEST_LABEL = 200
# Beside another part, it gives the heading and is not cropped.
HEAD = "head"


class BoxError(ValueError):
    """The message names the file, the place in it and the cause."""


def commonest_first(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda label: (-counts[label], label))


def main_label(counts: Counter[str]) -> str:
    """The part to crop: one only, or an animal would count once for each of its parts."""
    return first_body_label(commonest_first(counts))


def first_body_label(labels: Sequence[str]) -> str:
    return next((label for label in labels if label != HEAD), HEAD)


def text_of(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BoxError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error


def boxed_part(place: str, label: str, corners: Sequence[float]) -> Detection:
    """`corners` are fractions of the photo, and may reach past its edges."""
    if not all(map(math.isfinite, corners)):
        raise BoxError(f"{place}: the box holds a value that is not a number.")
    left, top, right, bottom = (min(max(corner, 0.0), 1.0) for corner in corners)
    if right <= left or bottom <= top:
        raise BoxError(f"{place}: the box is empty or lies outside the photo.")
    return Detection((left, top, right, bottom), _plain(label) or UNNAMED, 1.0)


def _plain(label: str) -> str:
    """One spelling, whichever tool wrote it. Postgres cannot store a NUL."""
    words = " ".join(unicodedata.normalize("NFC", label[:_LONGEST_LABEL]).lower().split())
    return "".join(filter(str.isprintable, words))
