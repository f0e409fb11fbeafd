"""An import's own page, whichever state it is in, and what can be done once it has ended."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from webapp.imports import leavers, steps
from webapp.imports.models import Import
from webapp.imports.running import fail_if_lost
from webapp.imports.views.access import address_of, of_an_import
from webapp.imports.views.previewing import render_preview, unpacking
from webapp.intake.batches import Progress
from webapp.pages.access import showing_refusals
from webapp.pages.waiting import is_poll
from webapp.reports.models import Report
from webapp.uploads.models import Upload

_NOTES_PER_PAGE = 100
_MOST_NAMED = 200


@require_safe
@of_an_import
def show(request: HttpRequest, table_import: Import) -> HttpResponse:
    fail_if_lost(table_import)
    context: dict[str, object] = {"organisation": table_import.organisation, "import": table_import}
    if (progress := unpacking(table_import)).is_working:
        context |= {"doing": _("Unpacking the photos"), "progress": progress}
        return render(request, "imports/working.html", context)
    if table_import.is_working:
        context |= {"doing": table_import.get_state_display(), "progress": _rows(table_import)}
        return render(request, "imports/working.html", context)
    if is_poll(request):
        return HttpResponseClientRefresh()
    if table_import.state == Import.State.PREVIEW:
        with showing_refusals(request):
            return render_preview(request, table_import)
    uploads = Upload.objects.filter(report__in=_own_reports(table_import))
    gone = leavers.leavers(table_import).select_related("stay")
    context |= {
        "page": Paginator(table_import.notes, _NOTES_PER_PAGE).get_page(request.GET.get("page")),
        "leavers": Paginator(gone, _MOST_NAMED).page(1),
        "waiting_photos": uploads.filter(state=Upload.State.WAITING).count(),
        "problems": [u.problem_message for u in uploads.exclude(problem="")[:_MOST_NAMED]],
    }
    return render(request, "imports/result.html", context)


def _own_reports(table_import: Import) -> QuerySet[Report]:
    """Not those that have moved to another shelter since."""
    changed = table_import.effects.values("report")
    return table_import.organisation.report_set.filter(pk__in=changed)


def _rows(table_import: Import) -> Progress | None:
    if table_import.state != Import.State.APPLYING:
        return None
    done = table_import.created + table_import.updated + table_import.unchanged
    return Progress(done + table_import.skipped, table_import.rows)


@require_POST
@of_an_import
def close_leavers(request: HttpRequest, table_import: Import) -> HttpResponse:
    with showing_refusals(request):
        count = leavers.close_leavers(table_import)
        told = ngettext("%(count)d animal was closed.", "%(count)d animals were closed.", count)
        messages.success(request, told % {"count": count})
    return redirect(address_of(table_import))


@require_POST
@of_an_import
def undo(request: HttpRequest, table_import: Import) -> HttpResponse:
    with showing_refusals(request):
        steps.undo(table_import)
    return redirect(address_of(table_import))
