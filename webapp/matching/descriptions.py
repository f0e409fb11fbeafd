"""How well two descriptions fit, for a pair in which one report has no photo.

People describe one animal very differently, so nothing here rules a report out. The weights are
log odds, and a judgement.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from webapp.reports.models import Report, Species

# What is added when all the words agree.
_WORDS = {"colour": 1.5, "breed": 1.0, "name": 1.0, "description": 1.0}
_SAME_SEX, _OTHER_SEX = 0.3, -0.7
_SAME_SPECIES = 0.5
# These join the words of a colour or a breed, in the site's languages.
_JOINING = frozenset({"and", "with", "the", "con", "com"})

FIELDS = (*_WORDS, "sex", "species")


def log_fit(one: Report, other: Any) -> float:
    """0 when they say nothing that can be compared. `other` needs only the `FIELDS`."""
    fit = sum(
        weight * _shared(getattr(one, field), getattr(other, field))
        for field, weight in _WORDS.items()
    )
    if one.sex and other.sex:
        fit += _SAME_SEX if one.sex == other.sex else _OTHER_SEX
    if one.species == other.species and one.species not in ("", Species.OTHER):
        fit += _SAME_SPECIES
    return fit


def _shared(one: str, other: str) -> float:
    ours, theirs = _words(one), _words(other)
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


# Colours and breeds repeat, and one side of a thousand comparisons is the same report.
@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return frozenset(re.findall(r"\w{3,}", letters)) - _JOINING
