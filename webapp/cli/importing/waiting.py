"""Following the workers from the command line."""

import time
from collections.abc import Collection

import click
from tqdm import tqdm

from webapp.health.checks import missing_for_search
from webapp.imports.models import Import
from webapp.jobs.waiting import unfinished

# Long enough for a worker that died to be restarted and load its models.
_PATIENCE_SECONDS = 120


def wait_for_import(table_import: Import) -> None:
    last_seen, last_moved = None, time.monotonic()
    with tqdm(desc="Importing", total=100, unit="%", disable=None) as progress:
        while table_import.is_working:
            time.sleep(0.1)
            table_import.refresh_from_db()
            progress.update(table_import.percent - progress.n)
            if time.monotonic() - last_moved > _PATIENCE_SECONDS:
                seen = table_import.staged.count(), table_import.effects.count(), progress.n
                if seen == last_seen:
                    raise click.ClickException(
                        "No worker is taking the import. It goes on when `homeward up` runs again."
                    )
                last_seen, last_moved = seen, time.monotonic()
    if table_import.state == Import.State.FAILED:
        raise click.ClickException(table_import.problem)


def wait_for_photos(report_ids: Collection[int]) -> None:
    waiting, last_well = set(report_ids), time.monotonic()
    with tqdm(desc="Recognising", total=len(waiting), unit="animal", disable=None) as progress:
        while waiting:
            time.sleep(min(0.2 + len(waiting) / 1000, 3))
            if missing := missing_for_search():
                if time.monotonic() - last_well > _PATIENCE_SECONDS:
                    raise click.ClickException(
                        f"The site has no {missing[0]}. Nothing is lost: it goes on with these "
                        "photos when `homeward up` runs again."
                    )
                continue
            waiting, last_well = unfinished(waiting), time.monotonic()
            progress.update(len(report_ids) - len(waiting) - progress.n)
