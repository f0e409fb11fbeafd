"""Each input past a limit, what its sender must be told, and the ways in that it is sent by.

The first of each kind takes every way. The rest take one, since the ways share their readers.
"""

from collections.abc import Callable
from typing import NamedTuple

from reid_engine.media import opening, video
from reid_engine.video import box_table
from tests.limits import pictures, videos, zips
from tests.limits.caps import MEGABYTES
from tests.limits.pictures import chunk, jpeg_with, png, png_with
from tests.limits.texts import BOX_HEADER, HEADER, accents, listing, nested, wide_header
from tests.limits.ways import TAKEN
from tests.limits.zips import MB, deflated, sheet, xlsx, zip_of
from webapp.imports.reading import tables
from webapp.uploads import archives
from webapp.uploads.middleware import MOST_REQUEST_BYTES


class Bomb(NamedTuple):
    name: str
    # Gives the content, or its start and the size that a hole fills it up to.
    make: Callable[[], bytes | tuple[bytes, int]]
    said: str
    ways: str
    megabytes: int = MEGABYTES


UPLOADS = "search_page search_api photo_address heap table_photos study"
PAGE, WORKER, LIBRARY = "search_page", "vision_worker", "photo_library"
PIXELS, SLOW, DAMAGED = "too many pixels", "takes too long to read", "damaged"
# A confined process inherits the cap, and must be ended by its own allowance before that.
CONFINED = 600
# Reaching these in full would take seconds for each bomb.
LOWERED = {
    "reid_engine.media.opening._HEADER_SECONDS": 1,
    "reid_engine.media.opening._PIXEL_SECONDS": 0.5,
    "reid_engine.media.opening._PIXEL_READS": 20_000,
    "reid_engine.media.video._CHECK_MEGABYTES": 200,
    "reid_engine.parts.importing._MEGABYTES": 50,
    "webapp.imports.reading.workbooks._MEGABYTES": 100,
}

PHOTOS = [
    Bomb("vast.png", lambda: png(60_000, 60_000), PIXELS, f"{UPLOADS} {LIBRARY}"),
    Bomb("over.png", lambda: png(15_000, 15_000), "220 megapixels", LIBRARY),
    Bomb("thin.png", lambda: png(1, 200 * MB, pictures.flat_rows(1, MB)), PIXELS, PAGE),
    Bomb("text.png", lambda: png_with(pictures.packed_text(10 * MB)), DAMAGED, PAGE),
    Bomb("texts.png", lambda: png_with(pictures.packed_text(MB) * 500), DAMAGED, PAGE),
    Bomb("spoilt.png", lambda: png_with(pictures.spoilt_texts(30_000)), SLOW, PAGE),
    Bomb("spoilt-tail.png", lambda: png_with(after=pictures.spoilt_texts(30_000)), SLOW, WORKER),
    Bomb("tail.png", lambda: png_with(after=chunk(b"prIv", b"") * 3 * MB), SLOW, WORKER),
    Bomb("vast.jpg", lambda: pictures.jpeg(65_000), PIXELS, PAGE),
    Bomb("progressive.jpg", lambda: pictures.jpeg(15_000, progressive=True), PIXELS, PAGE),
    Bomb("scans.jpg", lambda: pictures.jpeg_of_scans(100_000), DAMAGED, WORKER),
    Bomb("comments.jpg", lambda: jpeg_with(b"\xff\xfe\0\4hi" * 3 * MB), SLOW, PAGE, CONFINED),
    Bomb(
        "exif.jpg",
        lambda: pictures.jpeg_with_exif(pictures.fractions(282, 3 * MB)),
        SLOW,
        PAGE,
        CONFINED,
    ),
    Bomb("vast.gif", lambda: pictures.gif(65_535, 1), PIXELS, PAGE),
    Bomb("frame.gif", lambda: pictures.gif(1, 20_000), PIXELS, PAGE),
    # libwebp reserves two canvases on opening, and touches neither.
    Bomb("vast.webp", lambda: pictures.webp(8400), PIXELS, PAGE, 700),
    Bomb("vast.bmp", lambda: pictures.bmp(11_000), PIXELS, PAGE),
    Bomb("vast.tif", lambda: pictures.tiff(11_000, 11_000), PIXELS, PAGE),
    Bomb("tile.tif", lambda: pictures.tiff_of_one_tile(40_000), PIXELS, PAGE),
    Bomb("strips.tif", lambda: pictures.tiff_of_strips(10 * MB), SLOW, PAGE, CONFINED),
    Bomb("vast.heic", lambda: pictures.boxed("HEIF", 15_000), PIXELS, PAGE),
    Bomb("vast.avif", lambda: pictures.boxed("AVIF", 9_000), PIXELS, PAGE),
    Bomb("large.jpg", lambda: (jpeg_with(b""), opening.MAX_BYTES + 1), "250 MB", LIBRARY),
    # These are within the limits, and must cost no more than what is used of them.
    Bomb("frames.gif", lambda: pictures.gif(1, 1, frames=MB), TAKEN, WORKER),
    Bomb("undated.png", lambda: png(14_000, 14_000, depth=8, colour_type=2), TAKEN, "heap study"),
    Bomb(
        "exif.png",
        lambda: png_with(after=chunk(b"eXIf", pictures.fractions(274, 3 * MB))),
        TAKEN,
        WORKER,
    ),
]

VIDEOS = [
    Bomb("vast.mov", lambda: videos.of_frames(7000, [0]), PIXELS, "search_api"),
    Bomb("understated.mkv", lambda: videos.stating(1, lasting=3600), "too long", PAGE),
    Bomb("overstated.mkv", lambda: videos.stating(10**9, lasting=2), TAKEN, PAGE),
    Bomb("dense.mov", lambda: videos.of_frames(8, [n / 5000 for n in range(1001)]), SLOW, PAGE),
    Bomb("dense-8k.mov", lambda: videos.of_frames(6000, [n / 200 for n in range(140)]), SLOW, PAGE),
    Bomb("index.mov", lambda: videos.of_false_index(10 * MB), SLOW, PAGE, CONFINED),
    Bomb("streams.ts", lambda: videos.of_streams(100), SLOW, PAGE, CONFINED),
    Bomb(
        "large.mov",
        lambda: (videos.of_frames(8, [0]), video.MAX_BYTES + 1),
        "2 GB",
        "video_library",
    ),
]

GROWS, MANY = "far more than photos", f"more than {archives.MOST_MEMBERS} files"
ARCHIVES = [
    Bomb(
        "deflated.zip", lambda: zip_of(zips.zeros("a.jpg", 300)), GROWS, "heap table_photos study"
    ),
    Bomb(
        "nested.zip",
        lambda: zip_of(deflated("a.zip", zip_of(zips.zeros("a.jpg", 300)))),
        "a.zip is not a photo",
        "heap study",
    ),
    Bomb("overlapping.zip", lambda: zip_of(zips.zeros("a.jpg", 10), listed=1000), GROWS, "heap"),
    Bomb("endless.zip", lambda: zip_of(zips.endless("a.jpg"), listed=1000), DAMAGED, "study"),
    Bomb("understated.zip", lambda: zip_of(zips.understated("a.jpg", 300)), DAMAGED, "heap study"),
    Bomb("bzipped.zip", lambda: zip_of(zips.bzipped("a.jpg")), "unusual way", "heap"),
    Bomb("files.zip", lambda: zips.of_empty_files(archives.MOST_MEMBERS + 1), MANY, "heap"),
    Bomb("index.zip", lambda: zips.of_empty_files(MB), MANY, "heap"),
    Bomb("heap.zip", lambda: zips.of_empty_files(5001), "room for 5000 photos", "heap"),
    Bomb("study.zip", lambda: zips.of_empty_files(1001), "more than 1000 files", "study"),
    Bomb("names.zip", lambda: zip_of(deflated(accents(32_000)), listed=100), "is empty", "study"),
]

TABLE = "table_command"
ALL_TABLES = f"table_page table_api table_address {TABLE}"
BULKY, ROWS, LONG = "workbook is too large", "rows. Export a shorter", "Row 2 is far too long"
TABLES = [
    Bomb("row.csv", lambda: HEADER + b"," * 30 * MB, LONG, ALL_TABLES),
    Bomb("quoted.csv", lambda: HEADER + b'"a\n",' * 5 * MB, LONG, TABLE),
    Bomb("cell.csv", lambda: HEADER + b"A1," + b"a" * 131_073, LONG, TABLE),
    Bomb("line.csv", lambda: b"a," * 2 * MB, "Row 1 is far too long", TABLE),
    Bomb("columns.csv", lambda: wide_header(tables.MOST_COLUMNS + 1), "1000 columns", TABLE),
    Bomb("rows.csv", lambda: HEADER + b"1,\n" * 3 * MB, "more than 500000 rows", "table_page"),
    Bomb("empty-rows.csv", lambda: HEADER + b"\n" * 10 * MB, ROWS, "table_page"),
    Bomb("short-rows.csv", lambda: wide_header(1000) + b"1\n" * 400_000, ROWS, "table_page"),
    Bomb("large.csv", lambda: (HEADER, tables.MOST_BYTES + 1), "larger than 100 MB", TABLE),
    Bomb(
        "accents.csv",
        lambda: HEADER + f"A{accents(100_000)},Dog\n".encode() * 9,
        TAKEN,
        "table_page",
    ),
    Bomb("deflated.xlsx", lambda: xlsx(zips.strings(b"a" * MB, 100)), BULKY, ALL_TABLES),
    Bomb("large.xlsx", lambda: xlsx(zips.endless("a")._replace(size=301 * MB)), BULKY, TABLE),
    Bomb(
        "understated.xlsx", lambda: xlsx(zips.understated(zips.STYLES, 300)), BULKY, TABLE, CONFINED
    ),
    Bomb("cells.xlsx", lambda: xlsx(sheet(b"<c><c>" * 100_000, 4)), BULKY, TABLE, CONFINED),
    Bomb(
        "string.xlsx",
        lambda: xlsx(zips.strings(b"a" * MB, 1), zips.citing_sheet(1000)),
        BULKY,
        TABLE,
        CONFINED,
    ),
    Bomb("entities.xlsx", zips.laughs, "workbook", TABLE, CONFINED),
    Bomb("dimensions.xlsx", lambda: xlsx(sheet(size=b"A1:XFD1048576")), TAKEN, "table_page"),
]

BOXES, HEAVY = "boxes_library", "far more time or memory"
RESEARCH = [
    Bomb(
        "boxes.zip",
        lambda: zip_of(zips.zeros("a.txt", 90)),
        "far more than its own size",
        f"boxes_page {BOXES}",
    ),
    Bomb("bzipped-boxes.zip", lambda: zip_of(zips.bzipped("a.txt")), "unusual way", BOXES),
    Bomb("boxes-index.zip", lambda: zips.of_empty_files(MB), "too many files", BOXES),
    Bomb("large-boxes.zip", lambda: (b"", 1000 * MB), "is damaged", BOXES),
    Bomb("large.json", lambda: (b"{", 100 * MB + 1), "larger than 100 MB", BOXES),
    Bomb("deep.json", lambda: b"[" * MB, "nested too deeply", "boxes_page"),
    Bomb("lists.json", lambda: b"[" + b"[[[[[]]]]]," * (MB // 2), HEAVY, "boxes_page", CONFINED),
    Bomb(
        "large-boxes.csv", lambda: (BOX_HEADER, box_table.MAX_BYTES + 1), "500 MB", "track_command"
    ),
    Bomb("lines.csv", lambda: BOX_HEADER + b"\n" * box_table.MOST_LINES, "lines", "track_command"),
    Bomb("wide.csv", lambda: b"f1," * 10_000 + BOX_HEADER, "10,000 columns", "track_command"),
    Bomb("long.csv", lambda: BOX_HEADER + b"," * 30 * MB, "far too long", "track_command"),
    Bomb(
        "head.npz", lambda: zip_of(zips.zeros("encoder_version", 300)), "not a head", "head_library"
    ),
]

REQUESTS = [
    Bomb("deep", lambda: nested(MB), "nested too deeply", "json_api"),
    Bomb("less-deep", lambda: nested(21), "nested too deeply", "json_api"),
    Bomb("values", lambda: listing(b"photo_urls", 800_000), "more than 20000 values", "json_api"),
    Bomb("large", lambda: listing(b"photo_urls", MB), "413", "json_api"),
    Bomb("batch", lambda: b'{"reports":[%s{}]}' % (b"{}," * 200), "than 200 elements", "batch_api"),
    Bomb("page", lambda: b"limit=501", "less than or equal to 500", "list_api"),
    Bomb("text", lambda: b'{"description":"%s"}' % (b"a" * 2001), "2000 characters", "json_api"),
    Bomb("charset", lambda: zips.bzipped("").packed * 1000, "in UTF-8", "bzipped_json_api"),
    Bomb("fields", lambda: b"a=&" * 500_000, "400", "form"),
    Bomb("body", lambda: (b"", MOST_REQUEST_BYTES + 1), "413", "announced_body"),
    Bomb("files", lambda: b"a", "too many fields or files", "many_files"),
    Bomb("path", lambda: accents(MB).encode(), "is empty", "folder_path"),
    Bomb("field", lambda: b"login=" + b"a" * 3 * MB, "400", "form"),
]

BOMBS = [*PHOTOS, *VIDEOS, *ARCHIVES, *TABLES, *RESEARCH, *REQUESTS]
