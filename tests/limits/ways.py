"""Each real way in. All take a file's path, and give what its sender is then told."""

import html
from functools import cached_property

from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from reid_engine.media.errors import MediaError
from reid_engine.media.photo import load_photo
from reid_engine.media.video import check_video
from reid_engine.parts.box_files import read_box_files
from reid_engine.parts.boxes import BoxError
from reid_engine.search.head import Head
from tasks import photos, transfers
from tasks.running import run_next
from tests.imports.tables import begin, stray
from tests.intake.work import AS_SCRIPT, url
from tests.partners.partner import Partner
from tests.shelters.people import make_shelter, member_of
from tests.study_pages.herd import make_team
from webapp.cli import import_reports, track
from webapp.imports.models import Import
from webapp.intake.models import Batch
from webapp.uploads.models import Upload

TAKEN = "It was taken."


def told(response):
    assert response.status_code < 500
    return f"{response.status_code} {html.unescape(response.text)}"


def _by_library(read, *arguments, error):
    try:
        read(*arguments)
    except error as refusal:
        return str(refusal)
    return TAKEN


def _by_command(command, *arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output


def _run_transfers():
    while run_next("test", transfers.start()):
        pass


class Ways:
    def __init__(self, web):
        self.web = web

    @cached_property
    def shelter(self):
        return make_shelter()

    @cached_property
    def staff(self):
        return member_of(self.shelter)

    @cached_property
    def partner(self):
        return Partner().client

    def _script(self, client, address, path):
        response = client.post(address, {"photo": path.open("rb")}, headers=AS_SCRIPT)
        return TAKEN if response.status_code == 200 else told(response)

    def _of_study(self, name):
        study = make_team().studies.create(name="Pond")
        return member_of(study.organisation), url(name, study)

    def _served(self, path):
        return self.web.url("trusted.test", f"/{path.name}")

    def search_page(self, path):
        return self._script(Client(), "/", path)

    def search_api(self, path):
        return told(Client().post("/api/v1/search/", {"photo": path.open("rb")}))

    def vision_worker(self, path):
        assert self.search_page(path) == TAKEN
        upload = Upload.objects.get()
        return TAKEN if photos._decode([upload]) else Upload.objects.get().problem_message

    def photo_address(self, path):
        body = {"kind": "found", "place": "Canoas", "photo_urls": [self._served(path)]}
        self.partner.post("/api/v1/reports/", body, "application/json")
        _run_transfers()
        return Upload.objects.get().problem_message

    def heap(self, path):
        said = self._script(self.staff, url("intake:batches", self.shelter), path)
        _run_transfers()
        return " ".join([said, *(one for b in Batch.objects.all() for one in b.problems)])

    def table_photos(self, path):
        table = begin(self.shelter, stray())
        return self._script(self.staff, url("imports:photos", self.shelter, table), path)

    def study(self, path):
        return self._script(*self._of_study("studies:add-uploads"), path)

    def photo_library(self, path):
        return _by_library(load_photo, path, error=MediaError)

    def video_library(self, path):
        return _by_library(check_video, path, error=MediaError)

    def _imported(self, response):
        if response.status_code >= 400:
            return told(response)
        _run_transfers()
        return Import.objects.get().problem or TAKEN

    def table_page(self, path):
        address = url("imports:list", self.shelter)
        return self._imported(self.staff.post(address, {"table": path.open("rb")}))

    def table_api(self, path):
        return self._imported(self.partner.post("/api/v1/imports/", {"table": path.open("rb")}))

    def table_address(self, path):
        address = url("imports:list", self.shelter)
        return self._imported(self.staff.post(address, {"url": self._served(path)}))

    def table_command(self, path):
        return _by_command(import_reports.command, path, "--dry-run")

    def boxes_page(self, path):
        client, address = self._of_study("studies:import-boxes")
        return told(client.post(address, {"boxes": path.open("rb")}, follow=True))

    def boxes_library(self, path):
        return _by_library(read_box_files, [path], path.parent, error=BoxError)

    def track_command(self, path):
        return _by_command(track.command, "--boxes", path)

    def head_library(self, path):
        return _by_library(Head.from_bytes, path.read_bytes(), error=ValueError)

    def json_api(self, path, charset="utf-8"):
        kind = f"application/json; charset={charset}"
        headers = {"Idempotency-Key": "1"}
        content = path.read_bytes()
        return told(
            self.partner.generic("POST", "/api/v1/reports/", content, kind, headers=headers)
        )

    def bzipped_json_api(self, path):
        return self.json_api(path, "bz2")

    def batch_api(self, path):
        content = path.read_bytes()
        return told(self.partner.post("/api/v1/reports/batch/", content, "application/json"))

    def list_api(self, path):
        return told(self.partner.get(f"/api/v1/reports/?{path.read_text()}"))

    def form(self, path):
        kind = "application/x-www-form-urlencoded"
        return told(Client().post(reverse("account_login"), path.read_bytes(), kind))

    def announced_body(self, path):
        return told(Client().post("/api/v1/search/", CONTENT_LENGTH=str(path.stat().st_size)))

    def many_files(self, path):
        files = [ContentFile(path.read_bytes(), "a.jpg") for _ in range(101)]
        return told(Client().post("/api/v1/search/", {"photo": files}))

    def folder_path(self, path):
        client, address = self._of_study("studies:add-uploads")
        sent = {"photo": ContentFile(b"", "a.jpg"), "path": path.read_text()}
        return told(client.post(address, sent, headers=AS_SCRIPT))
