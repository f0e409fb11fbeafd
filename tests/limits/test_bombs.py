from functools import partial

import pytest

from tests.harness.web import answer
from tests.limits.bombs import BOMBS, LOWERED
from tests.limits.caps import capped
from tests.limits.ways import Ways

pytestmark = pytest.mark.usefixtures("site_without_workers", "lookups")
CASES = [pytest.param(b, way, id=f"{b.name}-{way}") for b in BOMBS for way in b.ways.split()]


@pytest.mark.parametrize(("bomb", "way"), CASES)
def test_a_bomb_is_answered_within_the_caps(bomb, way, tmp_path, request, monkeypatch):
    for name, value in LOWERED.items():
        monkeypatch.setattr(name, value)
    path, made = tmp_path / bomb.name, bomb.make()
    content, size = made if isinstance(made, tuple) else (made, len(made))
    with path.open("wb") as file:
        file.write(content)
        file.truncate(size)
    web = request.getfixturevalue("web") if way.endswith("address") else None
    if web:
        web.answers = [answer(200, content)]
    said = capped(partial(getattr(Ways(web), way), path), bomb.megabytes)
    path.unlink()
    assert bomb.said in said
