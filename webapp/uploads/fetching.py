"""A photo or video that is named by its address. Once fetched, it goes the usual way."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.core.validators import URLValidator
from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from reid_engine.media import video
from reid_engine.media.errors import Cause, MediaError
from webapp.jobs.models import JobKind, Priority
from webapp.jobs.queue import request
from webapp.jobs.waiting import check_room
from webapp.outbound import client
from webapp.refusals import Refusal
from webapp.reports.models import Report
from webapp.uploads import problems
from webapp.uploads.models import Upload
from webapp.uploads.receiving import attach, check_count, fail, fill

# The address may work another day, so naming it again tries again.
_WORTH_RETRYING = (problems.NOT_THERE, problems.NOT_ALLOWED, problems.UNREACHABLE)


def add_upload_from_url(report: Report, url: str, priority: int = Priority.BULK) -> Upload:
    """An address that the report already has adds nothing. Raises Refusal or Busy."""
    url = tidy_url(url)
    name = name_in(url)
    if priority <= Priority.PERSON:
        check_room(report.pk)
    with transaction.atomic():
        if Report.objects.lock(report.pk) is None:
            raise Report.DoesNotExist
        upload = report.uploads.filter(url=url).first()
        if upload and upload.problem not in _WORTH_RETRYING:
            return upload
        check_count(report, name)
        upload = upload or Upload(report=report, url=url, name=name, is_video=False)
        upload.state, upload.problem = Upload.State.WAITING, ""
        upload.save()
        request(JobKind.FETCH_UPLOAD, upload.pk, report.pk, priority)
    return upload


def tidy_url(url: str) -> str:
    return url.strip().replace(" ", "%20")


def name_in(url: str) -> str:
    """Without the query, which may hold a key. Raises Refusal unless it is a web address."""
    try:
        if not url.isprintable():
            raise ValidationError("")
        URLValidator(["http", "https"])(url)
    except ValidationError:
        shown = Truncator("".join(filter(str.isprintable, url[:200]))).chars(80)
        message = _("%(url)s is not a web address that starts with http:// or https://.")
        raise Refusal(message % {"url": shown}) from None
    parts = urlsplit(url)
    name = "".join(filter(str.isprintable, PurePosixPath(unquote(parts.path)).name))
    return (name or parts.hostname or "")[-255:]


def fetch_uploads(ids: Sequence[int], priority: int) -> None:
    """Raises UnreachableError, so that the job is tried again."""
    for upload in Upload.objects.filter(pk__in=ids, state=Upload.State.WAITING, file=""):
        # The storage moves this kind of file into place, and copies any other.
        with TemporaryUploadedFile("fetched", None, 0, None) as file:
            if problem := _download(upload, file) or _store(upload, priority):
                fail(upload.pk, problem)


def _download(upload: Upload, file: TemporaryUploadedFile) -> str:
    try:
        status = client.download(upload.url, file, video.MAX_BYTES)
    except client.TooLargeError:
        return Cause.TOO_LARGE
    except client.ForbiddenError:
        return problems.FORBIDDEN_ADDRESS
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS:
        raise client.UnreachableError(f"It answered {status}.")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return problems.NOT_ALLOWED
    if status != HTTPStatus.OK:
        return problems.NOT_THERE
    try:
        file.seek(0)
        fill(upload, file)
    except MediaError as error:
        return error.cause
    return ""


@transaction.atomic
def _store(upload: Upload, priority: int) -> str:
    report = Report.objects.lock(upload.report_id)
    if report is None or not report.uploads.filter(pk=upload.pk, file="").exists():
        return ""
    if report.uploads.filter(sha256=upload.sha256).exists():
        return problems.DUPLICATE
    attach(upload, report, priority)
    return ""
