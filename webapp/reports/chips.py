"""Microchip numbers. They are text: some begin with a zero, and older ones hold letters."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MOST_CHIPS = 5
# Enough to correct typing mistakes, and far too few to go through other people's numbers.
MOST_TRIED = 10

# Normalising takes the square of the length of a run of accents.
_LONGEST = 100
_BETWEEN_NUMBERS = re.compile(r"[,;/\n]")
_PUNCTUATION = re.compile(r"[\W_]")
# 15 digits today; 9 digits or 10 hexadecimal ones on older chips.
_NUMBER = re.compile(r"[0-9A-F]{9,15}")


def normalise(number: str) -> str:
    """Scanners print AVID's name before its numbers, and papers often leave it out."""
    plain = unicodedata.normalize("NFKC", number).upper() if len(number) <= _LONGEST else number
    return _PUNCTUATION.sub("", plain).removeprefix("AVID")


def parse(text: str) -> list[str]:
    """The numbers in what someone typed. Raises ValidationError, and never looks one up."""
    numbers = list(dict.fromkeys(filter(None, map(normalise, _BETWEEN_NUMBERS.split(text)))))
    if not all(map(_NUMBER.fullmatch, numbers)):
        raise ValidationError(
            _("A microchip number has 9 to 15 characters. Put a comma between two numbers.")
        )
    if len(numbers) > MOST_CHIPS:
        raise ValidationError(_("Give at most %(most)d numbers.") % {"most": MOST_CHIPS})
    return numbers
