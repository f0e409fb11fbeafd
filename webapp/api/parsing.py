"""Reading a JSON body, which is bounded before any serializer walks through it."""

from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework import parsers
from rest_framework.exceptions import ParseError

MOST_DEPTH = 20
# A full batch of reports, each with every field, has about 9,000.
MOST_VALUES = 20_000


class JSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise _too_deep() from None
        _check(data)
        return data


def _check(data: object) -> None:
    """DRF checks every item of a list, and words each fault, before it looks at the length."""
    level, count = [data], 0
    for _depth in range(MOST_DEPTH + 1):
        level = [value for holder in level for value in _values_in(holder)]
        count += len(level)
        if count > MOST_VALUES:
            words = _("This JSON holds more than %(most)d values. Send it in parts.")
            raise ParseError(words % {"most": MOST_VALUES})
    if level:
        raise _too_deep()


def _values_in(holder: object) -> list[object]:
    if isinstance(holder, dict):
        return list(holder.values())
    return holder if isinstance(holder, list) else []


def _too_deep() -> ParseError:
    return ParseError(_("This JSON is nested too deeply."))
