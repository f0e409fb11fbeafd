"""A partner's program."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import requests


class Partner:
    def __init__(self, site_url: str, key: str) -> None:
        self.site_url, self.key = site_url, key
        self._session = requests.Session()
        self._session.headers["Authorization"] = f"Bearer {key}"

    def get(self, path: str, **query: object) -> Any:
        return self._ask("GET", path, params=query)

    def post(self, path: str, data: dict[str, str] | None = None, **files: Sequence[Path]) -> Any:
        parts = [(field, (f.name, f.read_bytes())) for field, own in files.items() for f in own]
        return self._ask("POST", path, data=data, files=parts)

    def finish(self, job: dict[str, Any]) -> None:
        while job["state"] == "running":
            job = self.get(f"jobs/{job['id']}/", wait=30)
        assert job["state"] == "done" and not job["failed_uploads"], job

    def _ask(self, method: str, path: str, **options: Any) -> Any:
        url = f"{self.site_url}/api/v1/{path}"
        answer = self._session.request(method, url, timeout=300, **options)
        assert answer.ok, answer.text
        return answer.json()
