"""Tables that are fetched from an address, once or every few hours."""

import tempfile
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.imports import steps
from webapp.imports.models import Import, Layout
from webapp.imports.reading.tables import MOST_BYTES, too_large
from webapp.imports.reading.workbooks import as_csv
from webapp.outbound import client
from webapp.refusals import Refusal
from webapp.uploads.fetching import name_in, tidy_url

MOST_HOURS = 7 * 24


def schedule(layout: Layout, url: str, every_hours: int) -> None:
    """Raises Refusal."""
    url = tidy_url(url)
    name_in(url)
    if not 1 <= every_hours <= MOST_HOURS:
        raise Refusal(_("Choose between 1 and %(most)d hours.") % {"most": MOST_HOURS})
    layout.url, layout.every_hours, layout.next_at = url, every_hours, timezone.now()
    layout.save(update_fields=["url", "every_hours", "next_at"])
    start_due()
    layout.refresh_from_db()


def unschedule(layout: Layout) -> None:
    layout.url, layout.every_hours, layout.next_at = "", None, None
    layout.save(update_fields=["url", "every_hours", "next_at"])


@transaction.atomic
def start_due() -> None:
    now = timezone.now()
    due = Layout.objects.filter(next_at__lte=now)
    for layout in due.select_for_update(no_key=True, skip_locked=True):
        if layout.imports.filter(state__in=Import.WORKING).exists():
            continue
        layout.next_at = now + timedelta(hours=layout.every_hours or MOST_HOURS)
        layout.save(update_fields=["next_at"])
        # Each run hands this on, so the reports of a key's table stay its partner's.
        last = layout.imports.order_by("pk").last()
        stuck = [Import.State.PREVIEW, Import.State.FAILED]
        layout.imports.filter(scheduled=True, state__in=stuck, effects=None).delete()
        table_import = Import(
            organisation=layout.organisation,
            layout=layout,
            scheduled=True,
            from_partner=layout.is_test or bool(last and last.from_partner),
            is_test=layout.is_test,
            name=name_in(layout.url),
            url=layout.url,
        )
        steps.hand_over(table_import, Import.State.FETCHING)


def fetch(table_import: Import) -> None:
    """Raises Refusal, or UnreachableError so that the job is tried again."""
    with tempfile.TemporaryFile() as file:
        try:
            status = client.download(table_import.url, file, MOST_BYTES)
        except client.TooLargeError:
            raise too_large() from None
        except client.ForbiddenError:
            raise Refusal(_("That address cannot be fetched. It must be a public one.")) from None
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise client.UnreachableError(f"It answered {status}.")
        if status != HTTPStatus.OK:
            words = _("The address answered %(status)d. It must give the file without signing in.")
            raise Refusal(words % {"status": status})
        with as_csv(file) as plain, steps.locked(table_import):
            expected = table_import.layout
            steps.take_table(table_import, plain)
            if table_import.scheduled:
                _go_on_unattended(table_import, expected)
            table_import.save()


def _go_on_unattended(table_import: Import, expected: Layout | None) -> None:
    """Only with a mapping that a person has seen. Otherwise it waits for one."""
    is_known, table_import.layout = table_import.layout is not None, expected
    table_import.save()
    try:
        if not is_known:
            raise Refusal(_("The table's columns have changed. Check them, and start it."))
        steps.start(table_import)
    except Refusal as refusal:
        table_import.problem = str(refusal)
