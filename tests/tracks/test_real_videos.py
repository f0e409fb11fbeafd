import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from reid_engine.media.video import read_frame
from reid_engine.video.box_table import read_boxes
from reid_engine.video.given_boxes import label_boxes
from reid_engine.video.moments import rgb_moments


@pytest.fixture(scope="module")
def tables(shared_data):
    names = ("koi", "pigeons-square", "pigeons-pavement")
    return [read_boxes(shared_data / "tracks" / f"{name}.csv") for name in names]


def score(table, *arguments, **options):
    return adjusted_rand_score(table.words("identity"), label_boxes(table, *arguments, **options))


@pytest.mark.parametrize(("mode", "least"), [("online", 0.75), ("offline", 0.78)])
def test_the_defaults_beat_the_thesis(tables, mode, least):
    assert np.mean([score(table, mode) for table in tables]) >= least


def test_ml_reid_agrees_with_the_thesis(tables):
    found = [score(table, method="ml-reid") for table in tables]
    assert found == pytest.approx([0.614, 0.450, 0.506], abs=0.011)


def test_moments_agree_with_the_published_ones(tables, shared_data):
    koi = tables[0].detections()
    first = koi[koi.frames()[0]]
    pixels = read_frame(shared_data / "videos" / "koi.mp4", 0)
    moments = rgb_moments(pixels, first.boxes / np.tile(pixels.shape[1::-1], 2))
    assert np.abs(moments - first.features).mean() < 2


def test_koi_that_return_are_recognised_from_their_pixels(shared_data, engine, tmp_path):
    """Two fish are gone for over four seconds. `benchmarks.tracks` scores all nine."""
    header, *rows = (shared_data / "tracks" / "koi.csv").read_text().splitlines()
    cells = [(row, *map(int, row.split(",")[:2])) for row in rows]
    kept = [row for row, frame, fish in cells if fish in (2, 3, 7) and 215 <= frame <= 500]
    (tmp_path / "few.csv").write_text("\n".join([header, *kept]))
    table, video = read_boxes(tmp_path / "few.csv"), shared_data / "videos" / "koi.mp4"
    assert score(table, video=video) < 0.9 <= score(table, video=video, engine=engine)
