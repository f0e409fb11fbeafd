"""Days as tables spell them. A time of day is ignored."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from webapp.imports.reading.vocabulary import meaning_of

_TIME = re.compile(
    r"(?:T|(?<!\d))\d{1,2}(?:[:h]\d\d(?::\d\d(?:[.,]\d+)?)?| ?[ap]\.?m\b)"
    # With its zone, as in "PM GMT+01:00".
    r"(?:[a-z. ]*[+-]\d\d:?(?:\d\d)?\b)?|(?<=\d{8})T\d{4,6}Z?",
    re.IGNORECASE,
)
_THREE_NUMBERS = re.compile(r"(\d{1,4}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{1,4})(?!\d)")
_NUMBER = re.compile(r"\d+")
_SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
# Software writes 1900-01-01 or 9999-12-31 where it has no date.
_YEARS = range(1971, 2100)
# A few slips of the hand do not put the order of a whole file in doubt.
_MOST_SLIPS = 0.05

Readings = tuple[date | None, date | None]


def _day(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year < 70 else 1900
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


@lru_cache(maxsize=5_000)
def readings(text: str) -> Readings:
    """The day if the month comes first, and if the day does. Most spellings leave no choice."""
    before, *after = _TIME.split(text[:60], maxsplit=1)
    found = _readings(before.strip(" ,'"))
    # As in "Mon Dec 21 10:00:00 PST 2026", or "10:00 21/12/2026".
    return found if any(found) or not after else _readings(f"{before} {after[0]}".strip(" ,'"))


@lru_cache(maxsize=5_000)
def _readings(text: str) -> Readings:
    if match := _THREE_NUMBERS.search(text):
        first, second, third = map(int, match.groups())
        if len(match[1]) <= 2:
            return _day(third, first, second), _day(third, second, first)
        day = _day(first, second, third)
    else:
        day = _counted(text) or _spelled(text)
    return day, day


def _counted(text: str) -> date | None:
    if _SERIAL.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    if not text.isdecimal():
        return None
    if len(text) == 8:
        return _day(int(text[:4]), int(text[4:6]), int(text[6:]))
    # Map servers count seconds or milliseconds.
    is_instant = len(text) in (10, 13) and text.startswith("1")
    return _UNIX_EPOCH + timedelta(seconds=int(text[:10])) if is_instant else None


def _spelled(text: str) -> date | None:
    # The last, since Spanish Tuesday is `mar`.
    months = [meaning_of("months", word) for word in re.findall(r"[^\W\d]{3,}", text)]
    month, numbers = next(filter(None, reversed(months)), ""), _NUMBER.findall(text)
    if not month or len(numbers) != 2:
        return None
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return _day(int(year), int(month), int(day))


def read_date(text: str, day_first: bool | None) -> date | None:
    return readings(text)[bool(day_first)]


@dataclass
class Order:
    """What a file's dates say of whether the day comes first."""

    votes: Counter[bool] = field(default_factory=Counter)
    # A date that is needed, and can be read both ways.
    ambiguous: str = ""

    def see(self, text: str, is_needed: bool) -> None:
        month_first, day_first = readings(text)
        if month_first == day_first:
            return
        if month_first is None or day_first is None:
            self.votes[month_first is None] += 1
        elif is_needed:
            self.ambiguous = self.ambiguous or text

    @property
    def day_first(self) -> bool | None:
        """None where the dates say nothing, or contradict each other."""
        if not self.votes or min(self.votes[True], self.votes[False]) > (
            _MOST_SLIPS * self.votes.total()
        ):
            return None
        return self.votes[True] > self.votes[False]

    @property
    def is_in_doubt(self) -> bool:
        return self.day_first is None and bool(self.ambiguous or self.votes)
