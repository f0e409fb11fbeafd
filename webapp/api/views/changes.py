"""The change log, as far as a key may see it."""

from typing import Any

from django.db.models import Q
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api.base import Endpoint, organisation_of
from webapp.api.paging import page, page_of
from webapp.api.schema import operation
from webapp.api.serializers.report_requests import ChangeQuery
from webapp.api.serializers.reports import ChangeSerializer, loaded
from webapp.indexing import found_first
from webapp.reports.models import Change


class Changes(Endpoint):
    tag = "changes"

    @operation(
        "list_changes", {200: (page_of(ChangeSerializer), "Oldest first.")}, query=ChangeQuery
    )
    def get(self, request: Request) -> Response:
        """Follow changes to published reports.

        With no cursor it begins with every report. Keep `next_cursor`, which never expires, and
        ask again with it. A report that changed many times comes once, as it is now.
        """
        query, organisation = self.query(ChangeQuery), organisation_of(self.actor)
        ways = [Q(organisation_id=organisation.pk)]
        if not self.actor.is_test:
            moved = Change.objects.filter(former_organisation_ids__contains=[organisation.pk])
            ways.append(found_first(moved))
            if not query["own"]:
                ways.append(Q(was_listed=True))
        changes = Change.objects.filter(is_test=self.actor.is_test)
        reports = self.own_reports() if query["own"] else self.visible_reports()

        def show(rows: list[Change]) -> Any:
            current = reports.in_bulk([row.report_id for row in rows])
            loaded(list(current.values()))
            entries = [
                {
                    "id": row.public_id,
                    "external_id": row.external_id
                    if row.organisation_id == organisation.pk
                    else "",
                    "removed": row.report_id not in current,
                    "report": current.get(row.report_id),
                }
                for row in rows
            ]
            return self.show(ChangeSerializer, entries)

        return page(changes, query, show, oldest_first=True, ways=ways)
