"""A shelter's table: sent, checked, started and undone."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.api import following
from webapp.api.base import Endpoint, organisation_of
from webapp.api.paging import PageQuery, page, page_of
from webapp.api.problems import naming
from webapp.api.schema import operation
from webapp.api.serializers import imports as shapes
from webapp.api.serializers.imports import ImportSerializer, NoteSerializer
from webapp.api.serializers.jobs import state_of
from webapp.imports import photos, steps
from webapp.imports.models import Import
from webapp.imports.previews import preview
from webapp.imports.running import fail_if_lost

# A worker opens a large workbook. The largest takes about a minute.
_OPENING_SECONDS = 120
IMPORT = {200: (ImportSerializer, "The import.")}
_AT_WORK = {202: (shapes.ImportAtWorkSerializer, "A worker has it.")}
_PREVIEW = {200: (shapes.PreviewSerializer, "What it would do.")}


def _is_opened(table_import: Import) -> bool:
    table_import.refresh_from_db()
    return not table_import.is_working


class OfImports(Endpoint):
    tag = "imports"

    def own_imports(self) -> QuerySet[Import]:
        own = organisation_of(self.actor).imports.filter(is_test=self.actor.is_test)
        return own.select_related("layout")

    def own_import(self, public_id: str) -> Import:
        return fail_if_lost(get_object_or_404(self.own_imports(), public_id=public_id))

    def at_work(self, table_import: Import) -> Response:
        job = state_of(following.follow(self.actor, table_import=table_import))
        return self.answer(shapes.ImportAtWorkSerializer, table_import, job=job)


class Imports(OfImports):
    @operation("list_imports", {200: (page_of(ImportSerializer), "Newest first.")}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List your imports."""
        query = self.query(PageQuery)
        return page(self.own_imports(), query, lambda rows: self.show(ImportSerializer, rows))

    @operation(
        "send_table",
        {201: (ImportSerializer, "It waits to be started."), **_AT_WORK},
        form=shapes.TableSerializer,
        body=shapes.TableAddressSerializer,
    )
    def post(self, request: Request) -> Response:
        """Send a table, or its address.

        Nothing is imported until you start it. Its mapping is that of the last table with the same
        header, or else a guess. An address is opened by a job first, and so is a workbook that is
        not open after two minutes.
        """
        organisation = organisation_of(self.actor)
        pool = {"from_partner": True, "is_test": self.actor.is_test}
        if isinstance(request.data, QueryDict):
            with naming("table"):
                begun = steps.begin(
                    organisation, None, self.body(shapes.TableSerializer)["table"], **pool
                )
            following.wait(0, partial(_is_opened, begun), _OPENING_SECONDS)
            if begun.is_working:
                return self.at_work(begun)
            if begun.state == Import.State.FAILED:
                problem = begun.problem
                steps.discard(begun)
                raise ValidationError({"table": [problem]})
            return self.answer(ImportSerializer, begun, 201)
        with naming("url"):
            url = self.body(shapes.TableAddressSerializer)["url"]
            return self.at_work(steps.begin_from_url(organisation, None, url, **pool))


class OneImport(OfImports):
    @operation("get_import", IMPORT)
    def get(self, request: Request, id: str) -> Response:
        """Get an import, with its counts."""
        return self.answer(ImportSerializer, self.own_import(id))

    @operation("discard_import", {204: (None, "Erased.")})
    def delete(self, request: Request, id: str) -> Response:
        """Discard an import that has changed nothing."""
        steps.discard(self.own_import(id))
        return Response(status=204)


class Preview(OfImports):
    # It has examples of every column, also of those that are never stored.
    personal = "preview"

    def show_again(self, id: None) -> Any:
        return self.show(shapes.PreviewSerializer, preview(self.own_import(self.kwargs["id"])))

    @operation("preview_import", _PREVIEW)
    def get(self, request: Request, id: str) -> Response:
        """See how a table is understood."""
        return self.answer(shapes.PreviewSerializer, preview(self.own_import(id)))

    @operation("revise_import", _PREVIEW, body=shapes.MappingSerializer)
    def patch(self, request: Request, id: str) -> Response:
        """Say what its columns and values mean."""
        table_import = self.own_import(id)
        with transaction.atomic():
            for name, given in self.body(shapes.MappingSerializer).items():
                steps.check_unstarted(table_import)
                with naming(name):
                    steps.revise(table_import, **{name: given})
        return self.answer(shapes.PreviewSerializer, preview(table_import))


class Photos(OfImports):
    @operation("add_table_photos", IMPORT, form=shapes.TablePhotosSerializer)
    def post(self, request: Request, id: str) -> Response:
        """Add photos that the table names, before you start it."""
        table_import = self.own_import(id)
        steps.check_unstarted(table_import)
        for position, file in enumerate(self.body(shapes.TablePhotosSerializer)["photo"]):
            with naming(f"photo.{position}"):
                photos.add_photo(table_import, file)
        return self.answer(ImportSerializer, table_import)


class Start(OfImports):
    @operation("start_import", _AT_WORK)
    def post(self, request: Request, id: str) -> Response:
        """Start an import."""
        table_import = self.own_import(id)
        steps.start(table_import)
        return self.at_work(table_import)


class Undo(OfImports):
    @operation("undo_import", _AT_WORK)
    def post(self, request: Request, id: str) -> Response:
        """Undo an import."""
        table_import = self.own_import(id)
        steps.undo(table_import)
        return self.at_work(table_import)


class Notes(OfImports):
    @operation(
        "list_notes", {200: (page_of(NoteSerializer), "In the table's order.")}, query=PageQuery
    )
    def get(self, request: Request, id: str) -> Response:
        """List the rows that were skipped or flagged, and why."""
        notes, query = self.own_import(id).notes, self.query(PageQuery)
        return page(notes, query, lambda rows: self.show(NoteSerializer, rows), oldest_first=True)
