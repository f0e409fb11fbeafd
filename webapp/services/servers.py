"""The database and the broker: the data folder's own, unless the environment names others."""

import os
from typing import Any

import psycopg
from kombu import Connection
from psycopg.errors import UndefinedFile

from webapp.services.errors import StartError
from webapp.services.postgres import start_postgres
from webapp.services.supervisor import Supervisor
from webapp.services.valkey import start_valkey

CONNECT_SECONDS = 10
_NEEDED = {
    "CREATE EXTENSION IF NOT EXISTS vector": "pgvector. As its superuser: CREATE EXTENSION vector",
    "CREATE EXTENSION IF NOT EXISTS pg_trgm": "pg_trgm. As its superuser: CREATE EXTENSION pg_trgm",
    "SELECT binary_quantize('[1]'::vector)": "pgvector 0.7 or newer: ALTER EXTENSION vector UPDATE",
}


def start_servers(supervisor: Supervisor) -> None:
    if url := os.environ.get("DATABASE_URL"):
        _check_database(url)
    else:
        start_postgres(supervisor)
    if url := os.environ.get("BROKER_URL"):
        _check_broker(url)
    else:
        start_valkey(supervisor)


def _check_database(url: str) -> None:
    try:
        with psycopg.connect(url, connect_timeout=CONNECT_SECONDS) as connection:
            _check_extensions(connection)
    except psycopg.ProgrammingError as error:
        # The error itself would quote the password.
        raise StartError(
            "DATABASE_URL is not like postgresql://USER:PASSWORD@HOST/NAME."
        ) from error
    except psycopg.OperationalError as error:
        cause = str(error).splitlines()[0]
        raise StartError(f"The database at DATABASE_URL does not answer: {cause}") from error


def _check_extensions(connection: "psycopg.Connection[Any]") -> None:
    """Before a migration would stop halfway for want of one."""
    for trial, remedy in _NEEDED.items():
        try:
            connection.execute(trial)
        except (psycopg.ProgrammingError, psycopg.NotSupportedError, UndefinedFile) as error:
            raise StartError(f"The database at DATABASE_URL needs {remedy}") from error
    connection.rollback()


def _check_broker(url: str) -> None:
    try:
        with Connection(url, connect_timeout=CONNECT_SECONDS) as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:  # Each transport has errors of its own.
        raise StartError(f"The broker at BROKER_URL does not answer: {error}") from error
