"""Counting and paging that cost no more on a large site than on a small one."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

MOST_COUNTED = 500


class AtLeast(int):
    """A count that stopped early. Any template shows it as 500+, so it never passes for exact."""

    def __str__(self) -> str:
        return f"{int(self)}+"


def capped(count: int, most: int) -> int:
    """For a count that would have stopped just past `most`."""
    return AtLeast(most) if count > most else count


def counted(rows: QuerySet[Any], past: int = 0) -> int:
    """Postgres finds the first rows of an indexed order more surely than it finds just any."""
    most = past + MOST_COUNTED
    return capped(rows.values("pk")[: most + 1].count(), most)


class Pages(Paginator[Any]):
    """It counts only some way past the page that is asked for.

    With `parts`, it is those lists one after another, and `rows` only loads what is shown.
    """

    def __init__(
        self, rows: QuerySet[Any], size: int, asked: str, parts: Sequence[QuerySet[Any]] = ()
    ) -> None:
        self._rows, self._parts = rows, parts or [rows]
        super().__init__(self._parts[0], size)
        self.asked = max(int(asked), 1) if asked.isdecimal() and len(asked) < 10 else 1

    @cached_property
    def count(self) -> int:
        before, ids = self._onward
        return capped(before + len(ids), before + MOST_COUNTED)

    @cached_property
    def num_pages(self) -> int:
        pages = super().num_pages
        return AtLeast(pages) if isinstance(self.count, AtLeast) else pages

    def page(self, number: int | str) -> Page[Any]:
        number = self.validate_number(number)
        _, ids = self._onward if number == self.asked else self._from_page(number)
        shown = ids[: self.per_page]
        rows = self._rows.order_by().in_bulk(shown)
        return Page([rows[pk] for pk in shown if pk in rows], number, self)

    @cached_property
    def _onward(self) -> tuple[int, list[int]]:
        return self._from_page(self.asked)

    def _from_page(self, number: int) -> tuple[int, list[int]]:
        """How many rows come before it, and the next ids. Those an index alone can give."""
        start, before = (number - 1) * self.per_page, 0
        ids: list[int] = []
        for part in self._parts:
            skipped, wanted = start - before, MOST_COUNTED + 1 - len(ids)
            found = list(part.values_list("pk", flat=True)[skipped : skipped + wanted])
            before += skipped if found or not skipped else min(part.count(), skipped)
            ids += found
            if len(ids) > MOST_COUNTED:
                break
        return before, ids


def page_asked(
    request: HttpRequest, rows: QuerySet[Any], size: int, parts: Sequence[QuerySet[Any]] = ()
) -> Page[Any]:
    """Past the end, the last."""
    pages = Pages(rows, size, request.GET.get("page", ""), parts)
    return pages.get_page(pages.asked)
