"""CPU time and peak memory just under each limit: `python -m benchmarks.limits [NAME...]`."""

import json
import os
import resource
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from openpyxl import Workbook
from PIL import Image

from reid_engine.media.photo import load_photo
from reid_engine.media.video import check_video
from reid_engine.parts.importing import read_boxes
from reid_engine.video import box_table
from webapp.imports.reading.tables import Table
from webapp.imports.reading.workbooks import as_csv

MOST_BYTES = 4 * 10**9
AS_A_PHONE = {"tile_size": 1024, "enc_params": {"preset": "ultrafast"}}
HEADER = ["Animal ID", "Species", "Breed", "Name", "Colour", "Intake Date", "Kennel", "Notes"]


def photo(side: int, format_name: str, path: Path, **options: Any) -> None:
    ramp = Image.linear_gradient("L").resize((side, side), Image.Resampling.NEAREST)
    ramp.convert("L" if format_name == "GIF" else "RGB").save(path, format_name, **options)


def video(size: tuple[int, int], frames: int, padding: int, path: Path) -> None:
    """One 10-bit frame, repeated 30 times a second."""
    with av.open(path, "w", format="mp4") as container:
        stream = container.add_stream("libx264", 30, {"preset": "ultrafast"})
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *size, "yuv420p10le"
        frame = av.VideoFrame.from_ndarray(np.zeros((*size[::-1], 3), np.uint8), "rgb24")
        data = bytes([*stream.encode(frame), *stream.encode()][0]) + b"\1" * padding
        for number in range(frames):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 30), True
            packet.pts = packet.dts = number
            container.mux(packet)


def table(path: Path) -> None:
    rows = (f"A{n},Dog,Mixed,Zoé,Black,2024-03-04,B4,{'Friendly. ' * 15}" for n in range(500_000))
    path.write_text("\n".join([",".join(HEADER), *rows]), encoding="utf-8")


def workbook(path: Path) -> None:
    """Rows with LibreOffice's attributes, which openpyxl keeps in memory."""
    book, sheet = Workbook(), "xl/worksheets/sheet1.xml"
    book.worksheets[0].append(HEADER)
    book.save(sound := path.with_name("sound.xlsx"))
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in set(old.namelist()) - {sheet}:
            new.writestr(name, old.read(name))
        start, middle, end = old.read(sheet).partition(b"</sheetData>")
        looks = 'customFormat="false" ht="12.8" hidden="false" outlineLevel="0" collapsed="false"'
        with new.open(sheet, "w") as rows:
            rows.write(start)
            for n in range(2, 500_000):
                text = f"<is><t>Text {n}</t></is>"
                cells = (f'<c r="{column}{n}" t="inlineStr">{text}</c>' for column in "ABCDEFGH")
                rows.write(f'<row r="{n}" {looks}>{"".join(cells)}</row>'.encode())
            rows.write(middle + end)


def read_table(path: Path) -> None:
    with path.open("rb") as file, as_csv(file) as plain:
        assert sum(1 for _row in Table(plain).rows()) > 499_000


def coco(path: Path) -> None:
    images = [
        {"id": n, "file_name": f"{n}.jpg", "width": 640, "height": 480} for n in range(20_000)
    ]
    box = {"bbox": [10, 10, 99, 99], "segmentation": [[123.45] * 50]}
    marks = [{"image_id": n % 20_000, **box} for n in range(200_000)]
    path.write_text(json.dumps({"images": images, "annotations": marks}))


def read_coco(path: Path) -> None:
    read_boxes({"boxes.json": path.read_bytes()}, [f"{n}.jpg" for n in range(20_000)])


def boxes(path: Path) -> None:
    with path.open("w") as file:
        file.write("frame,x,y,w,h," + ",".join(f"f{n}" for n in range(128)) + "\n")
        file.writelines(f"{n},1,2,3,4{',0.12345' * 128}\n" for n in range(480_000))


CASES: dict[str, tuple[Callable[[Path], object], Callable[[Path], object]]] = {
    "JPEG": (partial(photo, 14_800, "JPEG"), load_photo),
    "progressive": (partial(photo, 14_800, "JPEG", progressive=True, subsampling=0), load_photo),
    "PNG": (partial(photo, 14_800, "PNG", compress_level=1), load_photo),
    "HEIC": (partial(photo, 14_800, "HEIF", **AS_A_PHONE), load_photo),
    "TIFF": (partial(photo, 10_480, "TIFF", compression="tiff_lzw"), load_photo),
    "GIF": (partial(photo, 10_480, "GIF"), load_photo),
    "WebP": (partial(photo, 8360, "WEBP", method=0), load_photo),
    "AVIF": (partial(photo, 8360, "AVIF", speed=10), load_photo),
    "short video": (partial(video, (1280, 720), 900, 0), check_video),
    "long video": (partial(video, (1280, 720), 36_000, 50_000), check_video),
    "8K video": (partial(video, (8192, 4320), 30, 0), check_video),
    "CSV": (table, read_table),
    "XLSX": (workbook, read_table),
    "COCO": (coco, read_coco),
    "box table": (boxes, lambda path: box_table.read_boxes(path).detections()),
}


def in_fork(work: Callable[[Path], object], path: Path) -> resource.struct_rusage:
    """Its usage covers any process that it starts."""
    if (child := os.fork()) == 0:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        try:
            work(path)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise SystemExit(1)
    return usage


def main() -> None:
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "file"
            usage = [in_fork(work, path) for work in CASES[name]][-1]
            size, seconds = path.stat().st_size / 1e6, usage.ru_utime + usage.ru_stime
            print(f"{name}: {size:.0f} MB, {seconds:.1f} s, peak {usage.ru_maxrss / 977:.0f} MB")


if __name__ == "__main__":
    main()
