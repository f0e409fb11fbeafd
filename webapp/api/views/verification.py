"""Whether two animals are one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import product
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from reid_engine.media.fingerprint import is_copy
from reid_engine.search.head import Head
from reid_engine.search.pairs import verify
from reid_engine.values import Vectors
from webapp.api import searching
from webapp.api.base import Endpoint
from webapp.api.problems import Conflict
from webapp.api.schema import operation
from webapp.api.serializers import search as shapes
from webapp.api.serializers.links import is_own
from webapp.jobs.waiting import check_room, is_working_on, wait_until
from webapp.matching import matchers
from webapp.matching.models import Matcher, Verdict
from webapp.matching.vectors import photos_by_report
from webapp.pages.waiting import READING_JOBS
from webapp.partners.models import Scope
from webapp.refusals import Busy
from webapp.reports import lifecycle
from webapp.reports.models import Report, Status
from webapp.uploads.models import Crop

WAIT_SECONDS = 60


class Verify(Endpoint):
    tag = "search"
    scope = Scope.SEARCH
    changes_nothing = True

    @operation(
        "verify",
        {200: (shapes.VerificationSerializer, "How alike the two are.")},
        form=shapes.PairWithFilesSerializer,
        body=shapes.PairOfReportsSerializer,
    )
    def post(self, request: Request) -> Response:
        """Compare two animals.

        By their photos alone. With no rivals to weigh, this is less sure than a search.
        """
        check_room()
        has_files = isinstance(request.data, QueryDict)
        shape = shapes.PairWithFilesSerializer if has_files else shapes.PairOfReportsSerializer
        given = self.body(shape)
        with self._report(given, "") as one, self._report(given, "other_") as other:
            matcher = matchers.live()
            our_vectors, ours = self._photos(one, "", matcher)
            their_vectors, theirs = self._photos(other, "other_", matcher)
        found = verify(_head(matcher.pk), our_vectors, their_vectors)
        pairs = product(ours, theirs)
        copied = any(is_copy(bytes(a.fingerprint), bytes(b.fingerprint)) for a, b in pairs)
        seen = all(any(crop.scene.animals for crop in crops) for crops in (ours, theirs))
        verdict = Verdict.COPY if copied else found.band
        return Response(
            {"verdict": verdict, "similarity": round(found.similarity, 4), "animal_found": seen}
        )

    @contextmanager
    def _report(self, given: Mapping[str, Any], side: str) -> Iterator[Report]:
        if f"{side}report" in given:
            yield self.report_in(given, f"{side}report", self.visible_reports())
            return
        search, refused = searching.begin(self.actor, given[f"{side}photo"])
        try:
            if refused:
                raise ValidationError({f"{side}photo": refused})
            yield search
        finally:
            lifecycle.delete(search)

    def _photos(self, report: Report, side: str, matcher: Matcher) -> tuple[Vectors, list[Crop]]:
        if report.status == Status.SEARCH:
            _wait_for_photos(report, f"{side}photo")
        crops = report.crops.filter(chosen=True)
        crops = crops if is_own(report, self.actor) else crops.listed()
        photos = photos_by_report(crops, matcher.encoder_version).get(report.pk)
        if photos is None:
            raise Conflict({f"{side}report": [_("This report has no photo that has been read.")]})
        return photos.vectors, list(crops.filter(pk__in=photos.crop_ids).defer("mask"))


def _wait_for_photos(search: Report, field: str) -> None:
    if not wait_until(search.pk, lambda: not is_working_on(search.pk, READING_JOBS), WAIT_SECONDS):
        raise Busy(_("This took too long. Add a long video to a draft, and compare that."))
    if problems := [upload.problem_message for upload in search.uploads.exclude(problem="")]:
        raise ValidationError({field: problems})


@lru_cache(maxsize=1)
def _head(matcher_id: int) -> Head:
    return Matcher.objects.get(pk=matcher_id).load_head()
