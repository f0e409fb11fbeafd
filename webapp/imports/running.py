"""A worker's part of an import. Each batch commits with the import's position, so it resumes."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import islice

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation
from webapp.imports import bulk, schedules, steps
from webapp.imports.applying import ROWS_AT_ONCE, apply_next, check_room, own, reasons_of
from webapp.imports.leavers import find_leavers
from webapp.imports.models import Import, Record, Row
from webapp.imports.reading.albums import Album
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.mappings import Mapping
from webapp.imports.reading.rows import read_animals
from webapp.imports.undoing import undo_next
from webapp.jobs.models import JobKind
from webapp.jobs.queue import request
from webapp.refusals import Refusal

State = Import.State
# Then the job goes to the back of the queue.
STEP_SECONDS = 20.0


def run_imports(ids: Sequence[int], priority: int) -> None:
    for table_import in Import.objects.filter(pk__in=ids):
        # Its sender may discard it while it is being fetched.
        with suppress(Import.DoesNotExist):
            try:
                _step(table_import)
            except Refusal as refusal:
                fail(table_import.pk, str(refusal))
                continue
            if table_import.is_working:
                request(JobKind.RUN_IMPORT, table_import.pk, None, priority)


def _step(table_import: Import) -> None:
    if table_import.state == State.FETCHING:
        (schedules.fetch if table_import.url else steps.open_workbook)(table_import)
    elif table_import.state == State.READING:
        _read(table_import)
    elif table_import.is_working:
        album = Album(table_import.photos.values_list("name", flat=True))
        deadline = time.monotonic() + STEP_SECONDS
        while _batch(table_import, album) and time.monotonic() < deadline:
            pass


def _read(table_import: Import) -> None:
    """Into rows, which Postgres then hands back by animal, however the file was sorted."""
    mapping, today = Mapping(**table_import.mapping), table_import.day
    done, deadline = table_import.staged.count(), None
    with (
        steps.table_of(table_import) as table,
        closing(read_animals(table, mapping, today)) as all_,
    ):
        animals = islice(all_, done, None)
        while batch := list(islice(animals, 2 * ROWS_AT_ONCE)):
            deadline = deadline or time.monotonic() + STEP_SECONDS
            bulk.insert(Row, [_row(table_import, animal) for animal in batch])
            if time.monotonic() > deadline:
                return
    with steps.locked(table_import):
        known = own(table_import, Record.objects.filter(external_id=OuterRef("external_id")))
        new = table_import.staged.filter(~Exists(known), skipped=False)
        check_room(table_import, new.values("external_id").distinct().count())
        steps.erase_table(table_import)
        table_import.skipped = table_import.staged.filter(skipped=True).count()
        table_import.state = State.APPLYING
        table_import.save()


def _row(table_import: Import, animal: Animal) -> Row:
    return Row(
        table_import_id=table_import.pk,
        line=animal.line,
        external_id=animal.external_id,
        animal=animal.as_json(),
        skipped=bool(animal.skipped),
        reasons=reasons_of(animal),
    )


def _batch(table_import: Import, album: Album) -> bool:
    """Whether more may follow."""
    with steps.locked(table_import):
        # Two imports of one shelter take turns, or both would make an animal's report.
        shelters = Organisation.objects.select_for_update(no_key=True)
        table_import.organisation = shelters.get(pk=table_import.organisation_id)
        if table_import.state == State.APPLYING and not apply_next(table_import, album):
            _finish(table_import)
        elif table_import.state == State.UNDOING and not undo_next(table_import):
            table_import.state = State.UNDONE
        table_import.save()
    return table_import.state in (State.APPLYING, State.UNDOING)


def _finish(table_import: Import) -> None:
    earlier = Import.objects.filter(layout=table_import.layout, pk__lt=table_import.pk)
    earlier.exclude(leaver_ids=[]).update(leaver_ids=[])
    # A schedule would otherwise fill the list with imports that did nothing.
    earlier.filter(scheduled=True, state__in=[State.DONE, State.FAILED], effects=None).delete()
    table_import.leaver_ids = find_leavers(table_import)
    _end(table_import, State.DONE)


def _end(table_import: Import, state: Import.State) -> None:
    steps.erase_table(table_import)
    table_import.photos.all().delete()
    table_import.staged.filter(reasons=[]).delete()
    table_import.staged.update(animal=None)
    table_import.state, table_import.finished_at = state, timezone.now()


def fail(import_id: int, problem: str = "") -> None:
    """What it has done so far stays, and can be undone."""
    table_import = Import(pk=import_id)
    with suppress(Import.DoesNotExist), steps.locked(table_import):
        if table_import.state == State.FETCHING and table_import.url:
            problem = problem or _("The address did not answer.")
        if table_import.is_working or table_import.has_lost_its_file:
            table_import.problem = problem or _("Something went wrong on our side. Try it again.")
            _end(table_import, State.FAILED)
            table_import.save()


def fail_if_lost(table_import: Import) -> Import:
    """One that waits to be started has no job, so no worker would find that its file is gone."""
    if table_import.has_lost_its_file:
        fail(table_import.pk, steps.why_lost())
        table_import.refresh_from_db()
    return table_import
