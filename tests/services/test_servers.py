import os
import stat
import subprocess
from contextlib import contextmanager

import psutil
import psycopg
import pytest
from kombu import Connection

from reid_engine.folders import data_dir
from webapp.services.account import postgres_account
from webapp.services.addresses import broker_url, database_url
from webapp.services.claim import claim_data_dir
from webapp.services.errors import StartError
from webapp.services.servers import start_servers
from webapp.services.supervisor import Supervisor


def test_the_database_has_pgvector_and_knows_letter_case_beyond_ascii(servers):
    with psycopg.connect(database_url()) as database:
        database.execute("CREATE EXTENSION IF NOT EXISTS vector")
        row = database.execute("SELECT '[0,3]'::vector <-> '[4,0]', upper('são')").fetchone()
    assert row == (5, "SÃO")


def test_the_broker_carries_a_message(servers):
    with Connection(broker_url()) as broker, broker.SimpleBuffer("trial") as queue:
        queue.put("woof")
        assert queue.get(timeout=10).payload == "woof"


def test_the_servers_open_no_network_port(servers):
    for name in ("postgres", "valkey"):
        server = psutil.Process(int((data_dir() / "run" / f"{name}.pid").read_text()))
        assert server.net_connections("inet") == []


def test_a_moved_folder_with_a_stale_lock_keeps_its_data(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "Application Support, é" / ("long" * 20)
    with database_in(first, monkeypatch) as database:
        database.execute("CREATE TABLE dogs AS SELECT 'Rex' AS name")
        lock = (first / "postgres" / "postmaster.pid").read_text()
    second.parent.mkdir(mode=0o700)
    first.rename(second)
    # After a power cut, the lock names a pid that some other program has by now.
    owner = (second / "postgres").stat().st_uid
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as other:
        lines = [str(other.pid), *lock.splitlines()[1:]]
        (second / "postgres" / "postmaster.pid").write_text("\n".join(lines))
        with database_in(second, monkeypatch) as database:
            assert database.execute("SELECT name FROM dogs").fetchall() == [("Rex",)]
    assert stat.S_IMODE(second.parent.stat().st_mode) == 0o700


@contextmanager
def database_in(folder, monkeypatch):
    monkeypatch.setenv("HOMEWARD_DATA_DIR", str(folder))
    with claim_data_dir(), Supervisor(print) as supervisor:
        start_servers(supervisor)
        with psycopg.connect(database_url()) as database:
            yield database


def test_root_is_told_when_postgres_can_run_as_nobody_else(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StartError, match="ordinary user"):
        postgres_account(str(tmp_path / "postgres"))


def test_outside_servers_need_no_programs(servers, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", database_url())
    monkeypatch.setenv("BROKER_URL", broker_url())
    monkeypatch.setenv("HOMEWARD_DATA_DIR", str(tmp_path))
    with claim_data_dir(), Supervisor(print) as supervisor:
        start_servers(supervisor)
    assert not (tmp_path / "programs").exists()


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("DATABASE_URL", "postgresql://ann:hunter2@/pets?host={empty}"),
        ("DATABASE_URL", "mysql://ann:hunter2@/pets"),
        ("BROKER_URL", "redis+socket://:hunter2@{empty}/valkey.sock"),
        ("BROKER_URL", "pigeon://:hunter2@/"),
    ],
)
def test_a_wrong_address_gets_one_line_without_its_password(
    servers, tmp_path, monkeypatch, variable, url
):
    monkeypatch.setenv("DATABASE_URL", database_url())
    monkeypatch.setenv(variable, url.format(empty=tmp_path))
    with pytest.raises(StartError, match=rf"^[^\n]*{variable}[^\n]*$") as error:
        start_servers(Supervisor(print))
    assert "hunter2" not in str(error.value)


def test_a_user_who_may_not_create_the_extensions_is_told_what_to_ask_for(servers, monkeypatch):
    with psycopg.connect(database_url(), autocommit=True) as database:
        database.execute("CREATE ROLE tenant LOGIN")
        database.execute("CREATE DATABASE rented")
    url = database_url().replace("homeward@", "tenant@").replace("/homeward?", "/rented?")
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(StartError, match="CREATE EXTENSION vector"):
        start_servers(Supervisor(print))
