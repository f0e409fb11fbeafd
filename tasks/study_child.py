"""Concludes a large study's stage in a process of its own, so that searches go on meanwhile.

The child holds a lock in Postgres for as long as it lives, and stores its result by itself. So any
worker can wait for it, also one that has been restarted since, and none starts a second.
"""

import os
import subprocess
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from django.db import connection
from threadpoolctl import threadpool_limits

from webapp.services.process import PYTHON

if TYPE_CHECKING:
    from webapp.studies.models import Work


class Child:
    """This worker's. It has one at a time, which bounds its memory."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._study_id = 0
        self._version = (0, 0)

    def start(self, current: "Work") -> None:
        self._study_id, self._version = current.study_id, (current.pk, current.revision)
        self._process = subprocess.Popen([*PYTHON, "-m", __name__, *map(str, self._version)])

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def is_at_work_on(self, study_id: int) -> bool:
        """This one, or any other worker's."""
        if self.is_running and self._study_id == study_id:
            return True
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_lock_of(study_id)])
            return not cursor.fetchone()[0]

    def check(self, current: "Work") -> None:
        """Raises, once, if it has failed at this work."""
        if self._process and self._version == (current.pk, current.revision):
            process = self._process
            if process.poll():
                self._process = None
                raise subprocess.CalledProcessError(process.returncode, process.args)

    def end_unless_at(self, study_id: int, current: "Work | None") -> None:
        """What it makes for that study would otherwise be out of date."""
        is_wanted = current is not None and self._version == (current.pk, current.revision)
        if self._process and self._study_id == study_id and not is_wanted:
            self._process.kill()
            self._process.wait()
            self._process = None


def _lock_of(study_id: int) -> int:
    return -study_id


def main(work_id: int, revision: int) -> None:
    os.nice(10)
    import_module("tasks.app")
    from tasks.study_results import conclude
    from webapp.studies import work
    from webapp.studies.models import Work

    threadpool_limits(1)
    wanted = Work.objects.filter(pk=work_id, revision=revision, failed=False)
    if waiting := wanted.first():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_lock_of(waiting.study_id)])
    # Another worker's child may have done it while this one waited for the lock.
    if (current := wanted.select_related("study").first()) and work.count_attempt(current):
        conclude(current)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
