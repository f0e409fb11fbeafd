from typing import Any

from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following, saving
from webapp.api.attaching import priority_for
from webapp.api.base import Endpoint
from webapp.api.locating import warnings_for
from webapp.api.paging import page, page_of
from webapp.api.schema import operation
from webapp.api.serializers.jobs import state_of
from webapp.api.serializers.report_requests import (
    ReportQuery,
    ReportSerializer,
    ReportWithFilesSerializer,
)
from webapp.api.serializers.reports import SavedSerializer, WholeReportSerializer, loaded
from webapp.claims import reunions
from webapp.pages.filters import ReportFilter, near
from webapp.refusals import Refusal
from webapp.reports import lifecycle
from webapp.reports.models import Kind, Report

_REPORT = {200: (WholeReportSerializer, "The report.")}
_SAVED = {
    200: (SavedSerializer, "Updated, or found unchanged."),
    202: (SavedSerializer, "Saved, and its photos are being read."),
}


class _OfReports(Endpoint):
    tag = "reports"
    in_one_transaction = True
    personal = "report"

    def show_again(self, id: str) -> Any:
        return self.whole(self.own_report(id)).data

    def whole(self, report: Report) -> Response:
        return self.answer(WholeReportSerializer, loaded([report])[0])

    def saved(self, saved: saving.Saved) -> Response:
        report = saved.report
        job = following.follow(self.actor, [report], saved.uploads) if saved.uploads else None
        answer = {
            "outcome": saved.outcome,
            "report": loaded([report])[0],
            "job": job and state_of(job),
            "warnings": warnings_for(report),
        }
        is_new = saved.outcome == saving.Outcome.CREATED
        return self.answer(SavedSerializer, answer, 201 if is_new else 200)


class Reports(_OfReports):
    @operation(
        "list_reports", {200: (page_of(WholeReportSerializer), "Newest first.")}, query=ReportQuery
    )
    def get(self, request: Request) -> Response:
        """List your own reports and the public ones."""
        query = self.query(ReportQuery)
        is_own = query["own"] or "external_id" in query or query.get("status", "open") != "open"
        reports: Any = self.own_reports() if is_own else self.visible_reports()
        reports = reports.filter(**_among(query, "external_id", "kind", "status"))
        reports = ReportFilter(_among(query, "species", "colour", "since"), reports).qs
        if "latitude" in query:
            reports = near(reports, query["latitude"], query["longitude"], query["within_km"])
        return page(reports, query, lambda rows: self.show(WholeReportSerializer, loaded(rows)))

    @operation(
        "save_report",
        {201: (SavedSerializer, "Created."), **_SAVED},
        body=ReportSerializer,
        form=ReportWithFilesSerializer,
    )
    def post(self, request: Request) -> Response:
        """Create a report, or update the one with that external_id.

        In an update, a field that you leave out keeps its value.
        """
        has_files = isinstance(request.data, QueryDict)
        given = self.body(ReportWithFilesSerializer if has_files else ReportSerializer)
        return self.saved(saving.create_or_update(self.actor, given, priority_for(self.actor)))


class OneReport(_OfReports):
    @operation("get_report", _REPORT)
    def get(self, request: Request, id: str) -> Response:
        """Get a report."""
        return self.whole(get_object_or_404(self.visible_reports(), public_id=id))

    @operation("update_report", _SAVED, body=ReportSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Change, publish, close or reopen a report."""
        report, given = self.own_report(id), self.body(ReportSerializer)
        return self.saved(saving.update(self.actor, report, given, priority_for(self.actor)))

    @operation("delete_report", {204: (None, "Deleted.")})
    def delete(self, request: Request, id: str) -> Response:
        """Delete a report, with its photos, matches and claims."""
        lifecycle.delete(self.own_report(id))
        return Response(status=204)


class Reunion(_OfReports):
    @operation("record_reunion", _REPORT)
    def post(self, request: Request, id: str) -> Response:
        """Say that the animal is home.

        This closes the report, and tells whoever has claimed it.
        """
        report = self.own_report(id)
        if report.kind != Kind.REGISTERED:
            reunions.came_home(report)
        if reunions.reunion_of(report) is None:
            raise Refusal(_("Only an open report of a living animal can end in a reunion."))
        return self.whole(report)

    @operation("undo_reunion", _REPORT)
    def delete(self, request: Request, id: str) -> Response:
        """Take back a reunion, and reopen the report."""
        report = self.own_report(id)
        if reunion := reunions.reunion_of(report):
            reunions.undo(reunion, report)
        return self.whole(self.own_report(id))


def _among(query: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: query[name] for name in names if name in query}
