"""One cell's text as a value."""

import re
from contextlib import suppress
from functools import lru_cache

from django.core.exceptions import ValidationError

from webapp.imports.reading.dates import readings
from webapp.imports.reading.notes import Note
from webapp.imports.reading.vocabulary import fixture, meaning_of
from webapp.reports import chips

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
# What 9.85E+14 becomes once it is shown as a plain number again.
_ROUNDED_AND_WRITTEN_OUT = re.compile(r"[1-9]\d{5}0{9}")
_IN_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
_REMARK = re.compile(r"\b(?!AVID\b)[^\W\d]{3,}\b", re.IGNORECASE)
# Among other words, 9 or 10 digits may be a phone number, unless they come first.
_CHIP = re.compile(
    r"""(?<!\w) (?: \d{15} | (?=\d*[A-F])(?=(?:[A-F]*\d){4}) [\dA-F]{10} ) (?!\w)
    | (?: (?<!\w)(?<!\d[ .*-]) \d{3}(?:[ .*-]?\d{3}){4}
        | (?:^\#?|AVID\W?) (?: \d{10} | \d{3}(?:[ .*-]?\d{3}){2} ) ) (?![ .*-]?\d) (?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_LONG_NUMBER = re.compile(r"\d{9}")
_WITH_A_POINT = re.compile(r"[0-9]+\.0")
_AS_TEXT = re.compile(r"""="(.*)"|'(.*)""")
_WORD = re.compile(r"[^\W\d]+(?:'\w+)?")
_URL = re.compile(r"https?://(?:(?![,;|]\s*https?://)[^\s\"<>|])+", re.IGNORECASE)
_PICTURE = re.compile(r"\.(jpe?g|png|webp|heic|heif|avif|gif|bmp|tiff?|mp4|mov)\b", re.IGNORECASE)
_AFTER_PICTURE = re.compile(r"(?<=\.\w{3}),|(?<=\.\w{4}),|[;|\n]")
_CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+|\+?\(?\d(?:[ ().-]{0,2}\d){6,}")


def unwrap(text: str) -> str:
    """Exports write ="007" or '007 so that a spreadsheet keeps the zeros."""
    match = _AS_TEXT.fullmatch(text)
    return (match[1] or match[2] or "") if match else text


def read_id(text: str) -> str:
    """Some programs write 1001 as 1001.0, and only when another cell of its column is empty."""
    text = unwrap(text)
    return text[:-2] if _WITH_A_POINT.fullmatch(text) else text


def is_rounded(text: str) -> bool:
    return bool(_ROUNDED.fullmatch(text))


def read_chips(text: str) -> tuple[list[str], Note | None]:
    text = read_id(text)
    if _IN_THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    if is_rounded(text) or _ROUNDED_AND_WRITTEN_OUT.fullmatch(text):
        return [], Note.ROUNDED_CHIP
    # Such as "Yes", "0" or "SCAN NO CHIP".
    if sum(digit in "123456789" for digit in text) < 3:
        return [], None
    if not _REMARK.search(text):
        with suppress(ValidationError):
            return chips.parse(text), None
    return _chips_among_words(text)


def _chips_among_words(text: str) -> tuple[list[str], Note | None]:
    """As in "985112003456789 (not registered)"."""
    found = list(map(chips.normalise, _CHIP.findall(text)))
    numbers = [number for number in found if not _ROUNDED_AND_WRITTEN_OUT.fullmatch(number)]
    if numbers != found:
        return numbers, Note.ROUNDED_CHIP
    has_other = not numbers or _LONG_NUMBER.search(_CHIP.sub(" ", text))
    return numbers, Note.BAD_CHIP if has_other else None


def is_yes(text: str) -> bool:
    return text in ("1", "-1", "1.0") or meaning_of("signs", text) == "yes" or any(readings(text))


def read_degrees(text: str, most: int) -> float | None:
    try:
        degrees = float(text.rstrip("°").replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return degrees if abs(degrees) <= most else None


def _unshout(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text) if text.isupper() else text


def read_name(text: str, external_id: str) -> str:
    """Shelters star a name that they gave, and some put the id before it."""
    words = [word for word in text.replace("*", " ").split() if word != external_id]
    return _unshout(without_contacts(" ".join(words)[:80]))


@lru_cache(maxsize=5_000)
def read_look(text: str) -> str:
    """A breed or a colour."""
    longer = fixture("values")["abbreviations"]
    parts = dict.fromkeys(filter(None, (" ".join(part.split()) for part in text.split("/"))))
    words = _unshout(" / ".join(parts))
    return _WORD.sub(lambda word: longer.get(word[0].lower(), "").title() or word[0], words)[:80]


def without_contacts(text: str) -> str:
    """For what the public will read."""
    return _CONTACT.sub("…", text)


def read_photos(text: str) -> list[str]:
    """Web addresses, or else file names."""
    if urls := _URL.findall(text):
        # Open-data portals write `Label (address)`.
        return [url.rstrip(",;" if "(" in url else ",;)") for url in urls]
    return [name.strip() for name in _AFTER_PICTURE.split(text) if name.strip()]


def is_url(photo: str) -> bool:
    return bool(_URL.match(photo))


def looks_like_photo(text: str) -> bool:
    hints = ("image", "photo", "img", "picture", "foto")
    return bool(_PICTURE.search(text)) or (
        bool(_URL.search(text)) and any(hint in text.lower() for hint in hints)
    )
