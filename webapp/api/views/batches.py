import logging
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following, saving
from webapp.api.base import Endpoint, valid
from webapp.api.locating import warnings_for
from webapp.api.parsing import JSONParser
from webapp.api.problems import Problem, problem, problem_of
from webapp.api.schema import operation
from webapp.api.serializers.jobs import state_of
from webapp.api.serializers.report_requests import BatchSerializer, ReportSerializer
from webapp.api.serializers.reports import BatchResultSerializer
from webapp.jobs.models import Priority
from webapp.partners import quotas
from webapp.partners.access import key_of

logger = logging.getLogger(__name__)


class Batch(Endpoint):
    tag = "reports"
    parser_classes = [JSONParser]

    @operation(
        "save_reports",
        {
            200: (BatchResultSerializer, "A result for each."),
            202: (BatchResultSerializer, "A result for each, and photos are being read."),
        },
        body=BatchSerializer,
    )
    def post(self, request: Request) -> Response:
        """Create or update many reports.

        Each is saved or refused by itself, and counts as one request of the quota.
        """
        items = self.body(BatchSerializer)["reports"]
        if len(items) > 1 and (key := key_of(request)):
            quotas.spend(key, len(items) - 1)
        results, reports, uploads = [], [], []
        for item in items:
            try:
                given = valid(ReportSerializer, item)
                saved = saving.create_or_update(self.actor, given, Priority.BULK)
            except Exception as error:
                results.append({"outcome": "refused", "problem": _problem(error), "warnings": []})
                continue
            results.append(_result(saved))
            if saved.uploads:
                reports.append(saved.report)
                uploads += saved.uploads
        job = state_of(following.follow(self.actor, reports, uploads)) if uploads else None
        return self.answer(BatchResultSerializer, {"results": results, "job": job})


def _problem(error: Exception) -> Problem:
    """Even a fault of ours is one item's result, since the items before it are saved."""
    if known := problem_of(error):
        return known
    logger.error("Could not save a report of a batch", exc_info=error)
    return problem(500, _("It was nothing that you did. Please try again in a moment."))


def _result(saved: saving.Saved) -> dict[str, Any]:
    return {
        "outcome": saved.outcome,
        "id": saved.report.public_id,
        "external_id": saved.report.external_id,
        "warnings": warnings_for(saved.report),
    }
