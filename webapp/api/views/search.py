"""Search by photo or video, which needs no key, and by a report of one's own."""

from typing import Any

from django.http import Http404, QueryDict
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated, ValidationError
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following, searching
from webapp.api.base import Endpoint
from webapp.api.schema import operation
from webapp.api.serializers import search as shapes
from webapp.jobs.models import JobKind
from webapp.jobs.waiting import check_room, is_working_on, wait_until
from webapp.matching import rankings
from webapp.matching.models import Candidate
from webapp.partners.access import HasScopeOrNoKey, key_of
from webapp.partners.models import Scope
from webapp.reports import lifecycle
from webapp.reports.actors import STRANGER
from webapp.reports.models import Report, Status
from webapp.uploads.models import Upload

# Only a long video takes more. Its sender gets an address to ask again at.
WAIT_SECONDS = 120
RANKING_SECONDS = 10
_ANSWERS = {
    200: (shapes.SearchResultSerializer, "The matches."),
    202: (shapes.SearchPendingSerializer, "Not done after two minutes, as with a long video."),
}


class _Listing(Endpoint):
    def lines(self, candidates: list[Candidate]) -> list[dict[str, Any]]:
        # A key that can only search may stand in a web page, where anyone can take it.
        key = key_of(self.request)
        reader = self.actor if key and Scope.READ in key.scopes else STRANGER
        return shapes.lines_of(candidates, {"request": self.request, "actor": reader})


class _Searching(_Listing):
    tag = "search"
    scope = Scope.SEARCH
    changes_nothing = True
    permission_classes = [HasScopeOrNoKey]

    def result(self, search: Report, refused: list[str], field: str = "photo") -> Response:
        if not wait_until(search.pk, lambda: not is_working_on(search.pk), WAIT_SECONDS):
            path = reverse("api:result", args=[search.public_id, search.secret])
            url = self.request.build_absolute_uri(path)
            return Response({"url": url, "problems": refused}, 202, headers={"Location": url})
        uploads = list(search.uploads.prefetch_related("crops"))
        problems = refused + [upload.problem_message for upload in uploads if upload.problem]
        read = [upload for upload in uploads if upload.state == Upload.State.READ]
        if not read:
            lifecycle.delete(search)
            raise ValidationError({field: problems})
        matches = self.lines(list(rankings.candidates_of(search, self.actor)))
        photos = list(map(_seen, read))
        return Response({"matches": matches, "photos": photos, "problems": problems})


class Search(_Searching):
    parser_classes = [*Endpoint.parser_classes, FormParser]

    @operation(
        "search", _ANSWERS, form=shapes.SearchSerializer, body=shapes.SearchByAddressSerializer
    )
    def post(self, request: Request) -> Response:
        """Search by photo.

        It compares photos alone, with public reports alone. A test key searches its own pool.
        """
        # Before the body is read, so that the refusal is quick.
        check_room()
        has_files = isinstance(request.data, QueryDict) or not request.data
        if not has_files and self.actor.partner is None:
            raise NotAuthenticated(_("Without a key, send the photo itself, as form data."))
        given = self.body(
            shapes.SearchSerializer if has_files else shapes.SearchByAddressSerializer
        )
        field = "photo" if has_files else "photo_urls"
        search, refused = searching.begin(self.actor, given.pop(field), **given)
        response = self.result(search, refused, field)
        if response.status_code == 200:
            lifecycle.delete(search)
        return response


class SearchResult(_Searching):
    @operation("get_search_result", _ANSWERS)
    def get(self, request: Request, id: str, secret: str) -> Response:
        """Get the result of a search that answered 202."""
        searches = Report.objects.in_pool(self.actor.test_pool).filter(status=Status.SEARCH)
        search = searches.filter(public_id=id).first()
        if search is None or not constant_time_compare(search.secret, secret):
            raise Http404
        return self.result(search, refused=[])


class Candidates(_Listing):
    tag = "search"

    @operation(
        "list_candidates",
        {200: (shapes.CandidatesSerializer, "Best first.")},
        query=shapes.CandidateQuery,
    )
    def get(self, request: Request, id: str) -> Response:
        """Search by one of your reports.

        Microchips, place and day count as well as its photos.
        """
        report, top = self.own_report(id), self.query(shapes.CandidateQuery)["top"]
        rankings.refresh(report, top)
        ranking = [JobKind.RANK_REPORT]
        following.wait(
            report.pk, lambda: not following.unready([report.pk], ranking), RANKING_SECONDS
        )
        return Response(
            {
                "matches": self.lines(list(rankings.candidates_of(report, self.actor)[:top])),
                "described": self.lines(list(rankings.described_of(report, self.actor)[:top])),
                "is_final": not following.unready([report.pk]),
            }
        )


def _seen(upload: Upload) -> dict[str, Any]:
    crops = [crop for crop in upload.crops.all() if crop.chosen]
    return {
        "name": upload.name,
        "animal_found": any(crop.scene.animals for crop in crops),
        "flaws": sorted({flaw for crop in crops for flaw in crop.flaws}),
        "cut_off": upload.cut_off,
    }
