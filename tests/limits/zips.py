"""ZIP files and workbooks, written by hand so that they can lie."""

import bz2
import io
import struct
import zlib
from typing import NamedTuple
from zipfile import ZipFile

from tests.imports.tables import workbook

MB = 10**6


class Member(NamedTuple):
    name: str
    packed: bytes
    size: int
    crc: int = 0
    method: int = 8


def deflated(name, start=b"", repeated=b"", times=0, end=b""):
    """The repeated piece is packed once, so a gigabyte takes no time to make."""

    def pack(piece):
        packer = zlib.compressobj(9, wbits=-15)
        return packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)

    crc = zlib.crc32(start)
    for _ in range(times):
        crc = zlib.crc32(repeated, crc)
    packed = pack(start) + pack(repeated) * times + pack(end) + b"\3\0"
    return Member(name, packed, len(start + end) + len(repeated) * times, zlib.crc32(end, crc))


def zeros(name, megabytes):
    return deflated(name, repeated=bytes(MB), times=megabytes)


def understated(name, megabytes):
    return zeros(name, megabytes)._replace(size=100)


def bzipped(name):
    return Member(name, bz2.compress(bytes(MB)), 100, method=12)


def endless(name):
    """Megabytes of empty blocks, which unpack to nothing."""
    return Member(name, b"\0\0\0\xff\xff" * MB + b"\3\0", 0)


def zip_of(*members, listed=1):
    """The index names each member `listed` times, always at the same place."""
    body, index = io.BytesIO(), []
    for member in members:
        name = member.name.encode()
        sizes = member.crc, len(member.packed), member.size, len(name)
        facts = struct.pack("<5H3I2H", 20, 0x800, member.method, 0, 33, *sizes, 0)
        index.append(b"PK\1\2\x14\0" + facts + struct.pack("<3H2I", 0, 0, 0, 0, body.tell()) + name)
        body.write(b"PK\3\4" + facts + name + member.packed)
    index, count = b"".join(index) * listed, len(members) * listed % 2**16
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, count, count, len(index), body.tell(), 0)
    return body.getvalue() + index + end


def of_empty_files(count):
    return zip_of(Member("a.jpg", b"", 0, method=0), listed=count)


SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
_SPACE = b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_TEXT = b'<c t="inlineStr"><is><t>%s</t></is></c>'
_ROWS = b"<row>%s%s</row>" * 2 % tuple(_TEXT % t for t in (b"Animal ID", b"Species", b"A1", b"Dog"))
_LISTED = (
    b'<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.openxmlformats-'
    b'officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)


def xlsx(*parts):
    """A sound workbook of one dog, but for these parts."""
    with ZipFile(io.BytesIO(workbook())) as sound:
        contents = {name: sound.read(name) for name in sound.namelist()}
    contents["[Content_Types].xml"] = contents["[Content_Types].xml"].replace(b"</Types>", _LISTED)
    members = [*(deflated(*part) for part in contents.items()), sheet(), strings(), *parts]
    return zip_of(*{member.name: member for member in members}.values())


def sheet(repeated=b"", times=0, size=b"A1:B2", doctype=b""):
    start = b'%s<worksheet %s><dimension ref="%s"/><sheetData>%s' % (doctype, _SPACE, size, _ROWS)
    return deflated(SHEET, start, repeated, times, b"</sheetData></worksheet>")


def strings(repeated=b"", times=0):
    return deflated(STRINGS, b"<sst %s><si><t>" % _SPACE, repeated, times, b"</t></si></sst>")


def laughs():
    levels = (b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(10))
    doctype = b'<!DOCTYPE worksheet [<!ENTITY e0 "ha">%s]>' % b"".join(levels)
    return xlsx(sheet(b"<row>%s</row>" % (_TEXT % b"&e10;"), 1, doctype=doctype))


def citing_sheet(times):
    """A header and a row in which each cell is the first shared string."""
    row = b"<row>%s</row>" % (b'<c t="s"><v>0</v></c>' * times)
    return deflated(
        SHEET, b"<worksheet %s><sheetData>%s</sheetData></worksheet>" % (_SPACE, row * 2)
    )
