"""The processes of a site, which are the same under `homeward up` and on machines of their own."""

import hashlib
from collections.abc import Sequence

from reid_engine.folders import data_dir
from webapp.services.process import GRACE_SECONDS, PYTHON, Child

# A search through the API holds a thread while it waits, and so does a slow upload.
WEB_THREADS = 64
DJANGO = (*PYTHON, "-m", "webapp.services.command")
CELERY = (*PYTHON, "-m", "tasks")
# Each worker's queues, the most urgent first, and its threads.
WORKERS = {
    "vision": ("search,vision", 1),
    "match": ("match,upkeep", 1),
    # Downloads mostly wait, and a slow one should not hold up the others.
    "transfer": ("transfer", 6),
    "outbound": ("outbound", 1),
}
_PERIODIC_TASKS = {"match": "tasks.upkeep", "outbound": "tasks.outbound"}


def web(bind: str, sockets: Sequence[int] = ()) -> Child:
    command = [
        *(*PYTHON, "-m", "gunicorn", "webapp.wsgi:application", f"--bind={bind}"),
        *(f"--threads={WEB_THREADS}", f"--graceful-timeout={GRACE_SECONDS - 2}"),
        # Gunicorn would otherwise take modules and a gunicorn.conf.py from the current folder.
        *(f"--chdir={data_dir() / 'run'}", "--config=python:webapp.services"),
        "--no-control-socket",
    ]
    return Child("web", command, sockets=sockets)


def worker(name: str) -> Child:
    queues, threads = WORKERS[name]
    # A worker that starts frees the jobs held in its name, so two on one machine must differ.
    folder = hashlib.sha256(bytes(data_dir())).hexdigest()[:6]
    command = [
        *(*CELERY, "--quiet", "worker", f"--queues={queues}", f"--hostname={name}-{folder}@%h"),
        *(f"--pool={'threads' if threads > 1 else 'solo'}", f"--concurrency={threads}"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    if name in _PERIODIC_TASKS:
        command.append(f"--include={_PERIODIC_TASKS[name]}")
    return Child(name, command)


def scheduler() -> Child:
    schedule = data_dir() / "run" / "schedule"
    return Child("scheduler", [*CELERY, "--quiet", "beat", f"--schedule={schedule}"])


def migration() -> Child:
    return Child("migrate", [*DJANGO, "migrate", "--skip-checks"])
