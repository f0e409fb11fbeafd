"""Lists come in pages. Rows that are added or deleted meanwhile shift none of the others."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from webapp.api.fields import Shape, Strict


class PageQuery(Strict):
    cursor = serializers.CharField(
        default="", allow_blank=True, help_text="The `next_cursor` of the page before."
    )
    limit = serializers.IntegerField(min_value=1, max_value=500, default=50)

    def validate_cursor(self, cursor: str) -> str:
        if not re.fullmatch(r"[0-9]{0,18}", cursor):
            raise ValidationError(_("Send the `next_cursor` of an earlier answer."))
        return cursor


@cache
def page_of(item: type[Shape]) -> type[Shape]:
    fields = {
        "results": item(many=True),
        "next_cursor": serializers.CharField(help_text="Send it as `cursor` to go on from here."),
        "has_more": serializers.BooleanField(),
    }
    return type(f"{item.__name__.removesuffix('Serializer')}Page", (Shape,), fields)


def page(
    rows: QuerySet[Any],
    query: dict[str, Any],
    show: Callable[[list[Any]], Any],
    oldest_first: bool = False,
    ways: Sequence[Q] = (),
) -> Response:
    """With `ways`, the rows that meet any. Asked for one by one, each can use its own index."""
    cursor, limit = query["cursor"], query["limit"]
    if cursor:
        rows = rows.filter(pk__gt=cursor) if oldest_first else rows.filter(pk__lt=cursor)
    rows = rows.order_by("pk" if oldest_first else "-pk")
    if ways:
        first, *others = (rows.filter(way).values("pk")[: limit + 1] for way in ways)
        rows = rows.filter(pk__in=first.union(*others))
    fetched = list(rows[: limit + 1])
    shown = fetched[:limit]
    onward = str(shown[-1].pk) if shown else cursor
    return Response({"results": show(shown), "next_cursor": onward, "has_more": shown != fetched})
