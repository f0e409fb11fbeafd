from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from webapp.looking.cells import Bounds, bounds_of, count_cells, inside
from webapp.looking.forms import BoundsForm, ViewForm
from webapp.looking.notices import notice_of
from webapp.pages import lists
from webapp.pages.filters import ReportFilter
from webapp.pages.paging import AtLeast, counted
from webapp.places.gazetteer import read_place
from webapp.reports.models import Report
from webapp.uploads.models import Crop

PAPERS = ("a4", "letter")


def _narrowed(request: HttpRequest) -> ReportFilter:
    return ReportFilter(request.GET, Report.objects.listed().order_by("-published_at", "-pk"))


@require_safe
def report_map(request: HttpRequest) -> HttpResponse:
    """The list below the map holds every report, or those of the pin that was chosen."""
    narrowed, pin = _narrowed(request), BoundsForm(request.GET)
    reports = inside(narrowed.qs, pin.bounds) if pin.is_valid() else narrowed.qs
    context = {
        "form": narrowed.form,
        "page": lists.paged(request, reports, Crop.objects.listed()),
        "bounds": bounds_of(reports),
        "is_pin": pin.is_valid(),
        "unplaced": counted(reports.filter(cell_latitude=None).order_by()),
    }
    return render(request, "looking/map.html", context)


@require_safe
def pins(request: HttpRequest) -> JsonResponse:
    view = ViewForm(request.GET)
    if not view.is_valid():
        return JsonResponse({"errors": view.errors}, status=400)
    squares, is_whole = count_cells(_narrowed(request).qs, view.bounds, view.cleaned_data["zoom"])
    for each in squares:
        each["label"] = _label(each["count"] if is_whole else AtLeast(each["count"]))
    return JsonResponse({"pins": squares, "is_whole": is_whole})


# POST, because the text may hold a home address and proxies log URLs.
@require_POST
def start(request: HttpRequest) -> JsonResponse:
    """Where a map for choosing a place opens: at the typed town, or where this site is used."""
    if towns := read_place(request.POST.get("place", "")[:200]).towns:
        at = (towns[0].latitude, towns[0].longitude)
        return JsonResponse({"bounds": Bounds(*at, *at)})
    return JsonResponse({"bounds": bounds_of(Report.objects.listed())})


def _label(count: int) -> str:
    return ngettext("%(count)s report here", "%(count)s reports here", count) % {"count": count}


@require_safe
@never_cache
def flyer(request: HttpRequest, public_id: str, paper: str) -> HttpResponse:
    """Anyone may print one, so it is the same for a report's own people as for a neighbour."""
    # Here, because the PDF library is slow to load and most processes never draw a flyer.
    from webapp.looking.flyer import draw_flyer

    if paper not in PAPERS:
        raise Http404
    notice = notice_of(get_object_or_404(Report.objects.listed(), public_id=public_id))
    disposition = content_disposition_header(False, f"{slugify(notice.title)}-{paper}.pdf")
    headers = {"Content-Type": "application/pdf", "Content-Disposition": disposition}
    return HttpResponse(draw_flyer(notice, paper), headers=headers)
