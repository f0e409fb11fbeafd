"""The files in a ZIP. No name in it reaches the disk, and a bomb is refused before it is opened."""

import shutil
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from zipfile import ZipInfo

from django.core.files import File
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reid_engine.media import video
from reid_engine.media.listing import is_clutter
from reid_engine.zips import DAMAGE, Fault, ZipError, open_zip
from webapp.refusals import Refusal

MOST_MEMBERS = 20_000
# Photos and videos hardly shrink, so a real archive is far from this.
MOST_GROWTH = 20
_LONGEST_PATH = 255
_MESSAGES = {
    Fault.DAMAGED: gettext_lazy("This ZIP file is cut off or damaged. Please make it again."),
    Fault.TOO_MANY: gettext_lazy("This ZIP file holds more than %(most)d files. Please split it."),
    Fault.PASSWORD: gettext_lazy("This ZIP file has a password. Please make it again without one."),
    Fault.METHOD: gettext_lazy(
        "This ZIP file is packed in an unusual way. Please send the photos themselves."
    ),
    Fault.TOO_LARGE: gettext_lazy(
        "This ZIP file unpacks to far more than photos would, so we did not open it."
    ),
}


def is_archive(file: "File[Any]") -> bool:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    # The second is an archive with nothing in it.
    return start in (b"PK\3\4", b"PK\5\6")


def tidy_path(path: str) -> str:
    """One spelling for a file's place in a folder, whichever system wrote it."""
    # Cut first: normalising takes the square of the length of a run of accents.
    composed = unicodedata.normalize("NFC", path[-4 * _LONGEST_PATH :])
    printable = "".join(filter(str.isprintable, composed))
    parts = printable.replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))[-_LONGEST_PATH:]


def is_wanted(path: str) -> bool:
    return bool(path) and not any(map(is_clutter, path.split("/")))


class Archive:
    """Reads only the index at first. Raises Refusal, which names the cause."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = open_zip(file, MOST_GROWTH)
        except ZipError as error:
            raise _refusal(error.fault) from error
        self._members = list(islice(filter(_is_file, self._zip.infolist()), MOST_MEMBERS + 1))
        _check(self._members)
        self.paths = [tidy_path(member.filename) for member in self._members]

    @contextmanager
    def open(self, position: int) -> Iterator["File[Any]"]:
        """The file at that position in `paths`. Raises Refusal if this one is damaged."""
        member, path = self._members[position], self.paths[position]
        with TemporaryUploadedFile("member", None, member.file_size, None) as unpacked:
            try:
                # It stops at the size that the index states, whatever the data holds.
                with self._zip.open(member) as packed:
                    shutil.copyfileobj(packed, unpacked)
            except DAMAGE as error:
                message = _("%(name)s is damaged inside the ZIP file.")
                raise Refusal(message % {"name": path}) from error
            unpacked.seek(0)
            yield File(unpacked.file, path)


def _is_file(member: ZipInfo) -> bool:
    is_folder = member.filename.endswith(("/", "\\"))
    is_link = stat.S_ISLNK(member.external_attr >> 16)
    return not is_folder and not is_link and is_wanted(tidy_path(member.filename))


def _check(members: list[ZipInfo]) -> None:
    if not members:
        raise Refusal(_("This ZIP file has nothing in it."))
    if len(members) > MOST_MEMBERS:
        raise _refusal(Fault.TOO_MANY)
    if max(member.file_size for member in members) > video.MAX_BYTES:
        raise _refusal(Fault.TOO_LARGE)


def _refusal(fault: Fault) -> Refusal:
    return Refusal(str(_MESSAGES[fault]) % {"most": MOST_MEMBERS})
