"""A request that is sent again with the same Idempotency-Key is carried out once."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from hashlib import sha256
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import status
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from webapp.partners.access import key_of
from webapp.partners.models import Key, Receipt

HEADER = "Idempotency-Key"
MOST_CHARACTERS = 255
LIFETIME = timedelta(days=1)
# For the same request, which is still being carried out.
WAIT_SECONDS = 10.0


class StillRunning(APIException):
    status_code = status.HTTP_409_CONFLICT
    default_detail = gettext_lazy("A request with this Idempotency-Key is still running.")
    # DRF sends it as Retry-After.
    wait = 5


class Reused(APIException):
    status_code = status.HTTP_422_UNPROCESSABLE_ENTITY
    default_detail = gettext_lazy("This Idempotency-Key was used for a different request.")


class Idempotent(APIView):
    """Only a success is kept, so a request that was refused can be corrected and sent again."""

    # Then not even a crash can part the work from its receipt. Not for a view that waits for a
    # worker, nor for one that changes many reports and would hold the change log's lock meanwhile.
    in_one_transaction = False
    # A request that changes nothing, such as a search, is just carried out again.
    changes_nothing = False
    # What its answers show that a person wrote, and may delete: a key of the answer, or else the
    # whole answer is one. A receipt keeps only the id, and a retry gets `show_again` of that.
    personal = ""

    def show_again(self, id: Any) -> Any:
        """Raises Http404 once it is deleted."""
        raise NotImplementedError

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        key, method = key_of(request), str(request.method).lower()
        is_asked = HEADER in request.headers and request.method not in SAFE_METHODS
        if key and is_asked and not self.changes_nothing and hasattr(self, method):
            setattr(self, method, partial(self._once, key, getattr(self, method)))

    def _once(
        self,
        key: Key,
        handler: Callable[..., Response],
        request: Request,
        *args: Any,
        **kwargs: Any,
    ) -> Response:
        name, digest = _name_in(request), _digest_of(request)
        with _alone(key, name), transaction.atomic() if self.in_one_transaction else nullcontext():
            if receipt := Receipt.objects.filter(key=key, idempotency_key=name).first():
                return self._replay(receipt, digest)
            response = handler(request, *args, **kwargs)
            if status.is_success(response.status_code):
                kept = self._with_personal(response.data, lambda one: {"id": one.get("id")})
                Receipt.objects.create(
                    key=key,
                    idempotency_key=name,
                    request_digest=digest,
                    status=response.status_code,
                    location=response.get("Location", ""),
                    body=json.dumps(kept, cls=JSONEncoder),
                )
            return response

    def _replay(self, receipt: Receipt, digest: str) -> Response:
        if receipt.request_digest != digest:
            raise Reused
        kept = json.loads(receipt.body)
        answer = self._with_personal(kept, lambda one: self.show_again(one.get("id")))
        response = Response(answer, receipt.status)
        response["Idempotent-Replayed"] = "true"
        if receipt.location:
            response["Location"] = receipt.location
        return response

    def _with_personal(self, answer: Any, replace: Callable[[dict[str, Any]], Any]) -> Any:
        if not self.personal or answer is None:
            return answer
        if self.personal not in answer:
            return replace(answer)
        part = answer[self.personal]
        replaced = list(map(replace, part)) if isinstance(part, list) else replace(part)
        return {**answer, self.personal: replaced}


def _name_in(request: Request) -> str:
    name = request.headers[HEADER]
    if not 0 < len(name) <= MOST_CHARACTERS or "\0" in name:
        words = _("An Idempotency-Key has 1 to %(most)d characters.") % {"most": MOST_CHARACTERS}
        raise ValidationError({HEADER: [words]})
    return name


def _digest_of(request: Request) -> str:
    """Of what the request says, not its bytes: a retry has another multipart boundary."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    said = [request.method, request.get_full_path(), data]
    return sha256(json.dumps(said, sort_keys=True, default=_digest_of_file).encode()).hexdigest()


def _digest_of_file(file: "UploadedFile[bytes]") -> str:
    digest = sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


@contextmanager
def _alone(key: Key, name: str) -> Iterator[None]:
    """Postgres drops the lock with the connection, so a server that dies leaves none behind."""
    lock = int.from_bytes(sha256(f"{key.pk} {name}".encode()).digest()[:8], signed=True)
    deadline = time.monotonic() + WAIT_SECONDS
    while not _ask("SELECT pg_try_advisory_lock(%s)", lock):
        if time.monotonic() > deadline:
            raise StillRunning
        time.sleep(0.05)
    try:
        yield
    finally:
        _ask("SELECT pg_advisory_unlock(%s)", lock)


def _ask(query: str, lock: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(query, [lock])
        return bool(cursor.fetchone()[0])


def delete_expired() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
