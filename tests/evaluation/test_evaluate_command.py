import json
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner

from reid_engine.models.model import Model
from tests.engine.weights import tiny_clip
from webapp.cli import main

MARKUP = "<img src=x onerror=document.title='run'>"


def evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(shared_data, tmp_path_factory):
    """Three unlike dogs, of which the last has one photo of another's by mistake."""
    folder, dogs = tmp_path_factory.mktemp("labelled"), shared_data / "pets/dog"
    for animal, photos in {
        "dog/a-01": ["famfordog-01/1.jpg", "famfordog-01/2.jpg"],
        "dog/a-02": ["k94keeps-02/2.jpg", "k94keeps-02/3.jpg"],
        f"dog/{MARKUP}": ["k94keeps-03/1.jpg", "k94keeps-02/4.jpg"],
        "cat/only-01": ["../cat/bayarea-01/1.jpg"],
    }.items():
        (folder / animal).mkdir(parents=True)
        for number, photo in enumerate(photos):
            shutil.copy(dogs / photo, folder / animal / f"{number}.jpg")
    (folder / "dog/a-01/empty.jpg").touch()
    shutil.copy(shared_data / "videos/koi.mp4", folder / "dog/a-01/video.mp4")
    return folder


@pytest.fixture(scope="module")
def evaluated(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("evaluated")
    views = ["--view", "crop", "--view", "Segmented", "--view", "background"]
    result = evaluate(folder, *views, "--out", out)
    assert result.exit_code == 0, result.output
    return out, result


def test_the_table_and_the_json_agree_and_name_what_was_skipped(evaluated):
    out, result = evaluated

    results = json.loads((out / "evaluation.json").read_text())["results"]

    assert [(r["species"], r["view"], r["measures"]["searches"]) for r in results] == [
        ("dog", view, 12) for view in ("crop", "segmented", "background")
    ]
    for row, entry in zip(result.stdout.splitlines()[2:], results, strict=True):
        assert float(row.split("|")[5].split()[0]) == pytest.approx(
            100 * entry["measures"]["rank_1"]["value"], abs=0.05
        )
    for skipped in ("empty.jpg: the file is empty", "video.mp4: only photos", "cat: too few"):
        assert skipped in result.stderr


def test_the_mislabelled_photo_is_the_worst_miss(evaluated):
    measures = json.loads((evaluated[0] / "evaluation.json").read_text())["results"][0]["measures"]

    assert MARKUP in measures["worst_misses"][0]["query"]
    assert 0.3 < measures["rank_1"]["value"] < 1


def test_the_page_stands_alone_and_shows_names_as_text(evaluated, chromium):
    page = chromium.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    page.set_content((evaluated[0] / "evaluation.html").read_text())

    widths = page.eval_on_selector_all("img", "images => images.map(i => i.naturalWidth)")
    assert len(widths) >= 4
    assert all(widths)
    assert not requests
    assert MARKUP in page.inner_text("main")
    assert Axe().run(page).violations_count == 0


def test_a_second_run_needs_no_model(folder, evaluated, tmp_path, monkeypatch):
    monkeypatch.delattr(Model, "session")

    again = evaluate(folder, "--view", "background", "--out", tmp_path, "--json")

    first = json.loads((evaluated[0] / "evaluation.json").read_text())
    assert json.loads(again.stdout)["results"] == first["results"][2:]


def test_clip_is_compared_with_the_default_encoder(folder, engine, tmp_path):
    encoders = [engine.config.encoder, str(tiny_clip())]

    options = [f"--encoder={encoder}" for encoder in encoders]
    report = json.loads(evaluate(folder, *options, "--cosine", "--json", "--out", tmp_path).stdout)

    assert [result["encoder"] for result in report["results"]] == encoders
    assert report["results"][0]["measures"] != report["results"][1]["measures"]


def test_a_folder_that_is_not_sorted_by_animal_is_told_how(tmp_path):
    (tmp_path / "rex.jpg").touch()

    result = evaluate(tmp_path, "--out", tmp_path)

    assert result.exit_code == 1
    assert "SPECIES/ANIMAL/photos" in result.stderr


@pytest.fixture
def boxes(tmp_path):
    """Two animals in three frames; in the last, the second is given a new label."""
    rows = [f"{frame},a,0,0,10,10,1" for frame in (1, 2, 3)]
    rows += [f"{frame},b,50,0,10,10,{label}" for frame, label in ((1, 2), (2, 2), (3, 3))]
    (tmp_path / "boxes.csv").write_text("\n".join(["frame,identity,x,y,w,h,individual", *rows]))
    return tmp_path / "boxes.csv"


def test_a_table_of_boxes_is_scored(boxes):
    scores = json.loads(evaluate(boxes, "--json").stdout)

    assert (scores["accuracy"], scores["IDF1"], scores["occlusion"]) == pytest.approx(
        (5 / 6, 5 / 6, 0)
    )


def test_fusion_is_scored(boxes, tmp_path):
    header, *rows = boxes.read_text().splitlines()
    detector, tracker = tmp_path / "detector.csv", tmp_path / "tracker.csv"
    detector.write_text("\n".join([header, *rows[:3]]))
    tracker.write_text("\n".join([header, *rows[3:]]))

    rows = evaluate(boxes, "--fuse", detector, tracker).stdout.splitlines()[2:]

    assert [float(row.split("|")[2]) for row in rows] == [0.5, 0.5, 1]


def test_an_option_for_the_other_kind_of_input_is_refused(boxes, tmp_path):
    assert "--view is for a folder" in evaluate(boxes, "--view", "crop").stderr
    assert "--truth is for a table" in evaluate(tmp_path, "--truth", boxes).stderr
