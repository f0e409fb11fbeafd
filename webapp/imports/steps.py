"""What a person does with an import. A worker does the rest, in `running.py`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import IO, Any, cast

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from webapp.accounts.models import Organisation, User
from webapp.files import discard as discard_file
from webapp.imports import layouts
from webapp.imports.models import Import
from webapp.imports.reading.mappings import Mapping
from webapp.imports.reading.surveys import survey
from webapp.imports.reading.tables import Table, check_size
from webapp.imports.reading.workbooks import as_csv, unpacked_size
from webapp.jobs.models import JobKind, Priority
from webapp.jobs.queue import request
from webapp.refusals import Refusal
from webapp.uploads.fetching import name_in, tidy_url

State = Import.State
_MOST_UNSTARTED = 20
# Unpacked. A larger workbook would hold a web thread for more than a second.
MOST_OPENED_AT_ONCE = 2_000_000


def begin(
    organisation: Organisation, user: User | None, file: "File[Any]", **origin: bool
) -> Import:
    """A large workbook goes to a worker first. Raises Refusal.

    `origin` is `by_operator`, or an API key's `from_partner` and `is_test`.
    """
    _check_room(organisation)
    name = "".join(filter(str.isprintable, file.name or ""))[-255:]
    table_import = Import(organisation=organisation, sender=user, name=name, **origin)
    sent = cast(IO[bytes], file.file)
    check_size(sent)
    if unpacked_size(sent) > MOST_OPENED_AT_ONCE:
        table_import.file.save("workbook", file, save=False)
        with transaction.atomic():
            hand_over(table_import, State.FETCHING)
        return table_import
    with as_csv(sent) as plain:
        take_table(table_import, plain)
    table_import.save()
    return table_import


def open_workbook(table_import: Import) -> None:
    """For the worker. Raises Refusal."""
    with _stored(table_import) as sent, as_csv(sent) as plain, locked(table_import):
        if table_import.state == State.FETCHING:
            erase_table(table_import)
            take_table(table_import, plain)
            table_import.save()


@transaction.atomic
def begin_from_url(
    organisation: Organisation, user: User | None, url: str, **origin: bool
) -> Import:
    """Raises Refusal."""
    _check_room(organisation)
    url = tidy_url(url)
    table_import = Import(
        organisation=organisation, sender=user, name=name_in(url), url=url, **origin
    )
    hand_over(table_import, State.FETCHING)
    return table_import


def _check_room(organisation: Organisation) -> None:
    unstarted = organisation.imports.filter(state__in=[State.FETCHING, State.PREVIEW])
    if unstarted.filter(scheduled=False).count() >= _MOST_UNSTARTED:
        raise Refusal(_("Too many tables are waiting. Import or discard one of them first."))


def take_table(table_import: Import, plain: IO[bytes]) -> None:
    """Of a CSV file. Leaves the import unsaved. Raises Refusal."""
    table = Table(plain)
    layout, mapping = layouts.recall(table_import, table)
    # A fault in the last row is told now, and such a file is never stored.
    table_import.rows = sum(1 for _row in table.rows())
    table_import.layout, table_import.mapping = layout, asdict(mapping)
    table_import.state = State.PREVIEW
    table_import.file.save("table", File(plain), save=False)


def hand_over(table_import: Import, state: Import.State) -> None:
    """To a worker."""
    table_import.state = state
    table_import.save()
    request(JobKind.RUN_IMPORT, table_import.pk, None, Priority.BULK)


@contextmanager
def locked(table_import: Import) -> Iterator[None]:
    """Raises Import.DoesNotExist if it was discarded meanwhile."""
    with transaction.atomic():
        table_import.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
        yield


@contextmanager
def table_of(table_import: Import) -> Iterator[Table]:
    if table_import.state == State.FETCHING:
        raise Refusal(_("The table is still being opened. Please try again in a moment."))
    with _stored(table_import) as plain:
        yield Table(plain)


@contextmanager
def _stored(table_import: Import) -> Iterator[IO[bytes]]:
    if table_import.has_lost_its_file:
        raise Refusal(why_lost())
    if not table_import.file.name:
        raise Refusal(_("The file has been erased. Send it again."))
    with table_import.file.storage.open(table_import.file.name) as file:
        yield cast(IO[bytes], file.file)


def why_lost() -> str:
    return _("This site was restored from a backup, and backups hold no tables. Send it again.")


def check_unstarted(table_import: Import) -> None:
    if table_import.state != State.PREVIEW:
        raise Refusal(_("This import is not waiting to be started."))


def revise(
    table_import: Import,
    columns: dict[str, str] | None = None,
    values: dict[str, dict[str, str]] | None = None,
    day_first: bool | None = None,
    intake: str | None = None,
) -> None:
    """Raises Refusal."""
    with locked(table_import):
        check_unstarted(table_import)
        mapping = Mapping(**table_import.mapping)
        with table_of(table_import) as table:
            layouts.set_values(mapping, values or {})
            mapping.set_columns(table.header, columns or {})
        if intake:
            layouts.check_meaning("intake", intake)
            mapping.intake = intake
        if day_first is not None:
            mapping.day_first = day_first
        table_import.mapping = asdict(mapping)
        table_import.save()


def start(table_import: Import) -> None:
    """Safe to repeat. Raises Refusal while the preview has a problem."""
    with locked(table_import):
        if table_import.state in (State.READING, State.APPLYING, State.DONE):
            return
        check_unstarted(table_import)
        mapping = Mapping(**table_import.mapping)
        with table_of(table_import) as table:
            found = survey(table, mapping)
            if problem := found.problem(mapping):
                raise Refusal(problem)
            mapping.day_first = found.day_first(mapping)
            table_import.layout = layouts.remember(table_import, table, mapping)
        table_import.mapping, table_import.problem = asdict(mapping), ""
        hand_over(table_import, State.READING)


def discard(table_import: Import) -> None:
    """Raises Refusal once it has changed anything."""
    with locked(table_import):
        is_idle = table_import.state in (State.FETCHING, State.PREVIEW, State.FAILED)
        if not is_idle or table_import.can_undo:
            raise Refusal(_("This import has started. You can undo it when it ends."))
        Import.objects.filter(pk=table_import.pk).delete()


def undo(table_import: Import) -> None:
    """Safe to repeat. Raises Refusal."""
    with locked(table_import):
        if table_import.state in (State.UNDOING, State.UNDONE):
            return
        if not table_import.can_undo:
            raise Refusal(_("This import has nothing to undo, or has not ended."))
        table_import.problem, table_import.leaver_ids = "", []
        hand_over(table_import, State.UNDOING)


def erase_table(table_import: Import) -> None:
    """The caller saves the import."""
    discard_file(table_import.file)
    table_import.file = ""
