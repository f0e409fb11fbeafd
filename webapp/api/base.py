"""What every address of the API shares: keys, quotas, safe retries and reading a request."""

from collections.abc import Mapping
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import parsers
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from webapp.accounts.models import Organisation
from webapp.api.parsing import JSONParser
from webapp.partners.access import HasScope, KeyAuthentication, actor_of_key
from webapp.partners.idempotency import Idempotent
from webapp.partners.quotas import KeyQuota
from webapp.reports.actors import Actor
from webapp.reports.models import Report, ReportQuerySet, Status


class AlwaysJSON(DefaultContentNegotiation):
    """Whatever the client accepts, so that asking for a picture as image/jpeg is no error."""

    def select_renderer(self, *args: Any, **kwargs: Any) -> tuple[JSONRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


def organisation_of(actor: Actor) -> Organisation:
    assert actor.partner is not None
    return actor.partner


def valid(shape: type[Serializer[Any]], data: Any, partial: bool = False) -> dict[str, Any]:
    """Raises ValidationError."""
    form = shape(data=data, partial=partial)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


class Endpoint(Idempotent):
    authentication_classes = [KeyAuthentication]
    permission_classes = [HasScope]
    throttle_classes = [KeyQuota]
    parser_classes = [JSONParser, parsers.MultiPartParser]
    content_negotiation_class = AlwaysJSON
    metadata_class = None
    # Its heading in the schema.
    tag: str

    @property
    def actor(self) -> Actor:
        return actor_of_key(self.request)

    def body(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        return valid(shape, self.request.data, partial=self.request.method == "PATCH")

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        return valid(shape, self.request.query_params.dict())

    def show(self, shape: type[Serializer[Any]], value: Any, **context: Any) -> Any:
        context |= {"request": self.request, "actor": self.actor}
        return shape(value, many=isinstance(value, list), context=context).data

    def visible_reports(self) -> ReportQuerySet:
        return Report.objects.visible_to(self.actor).exclude(status=Status.SEARCH)

    def own_reports(self) -> ReportQuerySet:
        """A search that is under way is none of them."""
        return Report.objects.managed_by(self.actor).exclude(status=Status.SEARCH)

    def own_report(self, public_id: str) -> Report:
        return get_object_or_404(self.own_reports(), public_id=public_id)

    def report_in(self, given: Mapping[str, Any], field: str, among: ReportQuerySet) -> Report:
        """The one that a field of the body names."""
        report = among.filter(public_id=given[field]).first()
        if report is None:
            raise ValidationError({field: [_("There is no such report that you can use here.")]})
        return report

    def answer(
        self, shape: type[Serializer[Any]], value: Any, status: int = 200, **context: Any
    ) -> Response:
        """202 whenever it holds a job."""
        data = self.show(shape, value, **context)
        if job := data.get("job"):
            return Response(data, 202, headers={"Location": job["url"]})
        return Response(data, status)
