"""What `homeward model` says and refuses. tests/services/test_up.py has a whole change."""

import pytest
from click.testing import CliRunner

from reid_engine.search.head import Head
from tests.webapp.factories import make_report
from webapp.cli import main


@pytest.fixture
def model(db):
    make_report()
    return lambda *arguments: CliRunner().invoke(main, ["model", *map(str, arguments)])


def test_it_shows_the_live_matcher(model):
    assert model().stdout.endswith("made-up encoder, starting head\n")


def test_a_head_for_another_encoder_is_refused(model, tmp_path):
    (tmp_path / "other.npz").write_bytes(Head("another encoder").to_bytes())
    refusal = model("use", "dinov2-small", "--head", tmp_path / "other.npz")
    assert "is for another encoder" in refusal.stderr


def test_learning_needs_enough_animals(model):
    assert "Learning needs" in model("learn").stderr
