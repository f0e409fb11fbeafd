import io
import subprocess
import sys

import numpy as np
import pytest

from reid_engine.video.box_table import TableError, read_boxes
from reid_engine.video.detections import ClusteringError
from reid_engine.video.given_boxes import label_boxes
from tests.media.films import counting, film

CLEAN = "frame,x,y,w,h,f0,f1\n2,-3,2,10,10.5,7,8\n1,40,30,10,10,5,6\n"


@pytest.fixture
def table(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "boxes.csv").write_bytes(text.encode(encoding))
        return read_boxes(tmp_path / "boxes.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " ", ", ")),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("10.5", '"10,5"'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n\n,,,\n"),
        "\ufeff" + CLEAN.upper(),
        "Koi; first frame, x and y\n\n" + CLEAN,
        "F1,Height,Width,Top,Left,Frame,f_00,identity\n8,10.5,10,2,-3,2.0,7,?\n6,10,10,30,40,1,5",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_boxes(table, text):
    detections = table(text).detections()
    assert detections.times.tolist() == [0.08, 0.04]
    assert detections.boxes.tolist() == [[-3, 2, 7, 12.5], [40, 30, 50, 40]]
    assert detections.features.tolist() == [[7, 8], [5, 6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        (CLEAN.replace("w,h", "x2,y2"), "Missing: w, h"),
        (CLEAN.replace("f1", "X"), "line 1: the header has more than one column named x"),
        (CLEAN.replace("30", "top"), "line 3: y is 'top', which is not a number"),
        (CLEAN.replace(",6", ","), "line 3: f1 is empty"),
        (CLEAN.replace("7", "nan"), "line 2: a value is infinite"),
        (CLEAN.replace("10.5", "-1"), "line 2: the width or height is negative"),
        (CLEAN.replace("\n1,", "\n\n1.5,"), "line 4: the frame is not a whole number"),
        (CLEAN.replace("10.5", "10,5"), "line 2: the row has 8 cells"),
        (CLEAN + "3,1\n", "line 4: the row has 2 cells"),
        (CLEAN.replace("10.5", '"1,050"'), "line 2: a comma could mark decimals or thousands"),
        (CLEAN.replace("40", '"40,5"'), "line 3: a comma could mark"),
        (CLEAN + '"' + "1" * 200_000, "line 4: the row or a cell is far too long"),
        (CLEAN + "1,0,0,9,9,0,0\n" * 1000, "line 3: the frame has over 1000 boxes"),
    ],
    ids=lambda value: value[:40],
)
def test_a_faulty_table_is_refused_with_the_line_and_the_cause(table, text, message):
    with pytest.raises(TableError, match=message):
        table(text).detections()


def test_other_encodings_are_refused(table):
    with pytest.raises(TableError, match="not UTF-8"):
        table(CLEAN, "utf-16")


def test_rows_are_written_back_unchanged_and_an_old_answer_is_replaced(table):
    out = io.StringIO()
    table('Frame;individual;x;y;w;h;note\n01;9;1.50;2;3;4;"a, b"\n').write(out, np.array([0]))
    assert out.getvalue() == 'Frame,x,y,w,h,note,individual\n01,1.50,2,3,4,"a, b",1\n'


@pytest.mark.parametrize("mode", ["online", "offline"])
def test_a_header_alone_gives_no_labels(table, mode):
    assert label_boxes(table("frame,x,y,w,h,f0\n"), mode).tolist() == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "no method 'best'. Choose from basic"),
        ({"mode": "online", "method": "CBC"}, "cannot run online"),
        ({"method": "RTSI_ReID_plus"}, r"rtsi-reid\+ compares appearances"),
        ({"mode": "online", "count": 2}, "Only an offline method"),
    ],
)
def test_a_method_that_cannot_do_as_asked_says_why(table, options, message):
    with pytest.raises(ClusteringError, match=message):
        label_boxes(table("frame,x,y,w,h\n1,0,0,9,9\n"), **options)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0,1,1,9,9", "count from 1 to 3"),
        ("4,1,1,9,9", "count from 1 to 3"),
        ("2,70,1,9,9", "outside"),
    ],
)
def test_boxes_of_another_video_are_refused(table, tmp_path, row, message):
    video = film(tmp_path / "three.mp4", counting(3))
    with pytest.raises(TableError, match=f"line 3: .*{message}"):
        label_boxes(table(f"frame,x,y,w,h\n1,-5,40,20,20\n{row}\n"), video=video)


def test_clustering_features_imports_nothing_heavy(table, tmp_path):
    table(CLEAN)
    script = (
        "import sys; from webapp.cli import main\n"
        "main(['track', '--boxes', 'boxes.csv'], standalone_mode=False)\n"
        "assert not {'torch', 'sklearn', 'scipy', 'cv2', 'av', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
