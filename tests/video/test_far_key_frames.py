from types import SimpleNamespace

from reid_engine.video import scan


def test_a_step_works_for_as_long_as_it_had_to_seek(monkeypatch):
    """Or a video with one key frame would take the square of its length."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(scan, "monotonic", lambda: clock.now)
    monkeypatch.setattr(scan, "look_at", lambda engine, frames: [])

    def reached_after_seeking(seconds):
        def frames():
            clock.now += seconds
            for time in range(100):
                yield SimpleNamespace(time=time)
                clock.now += 1

        return scan._work_on(None, frames(), 2, lambda frame: None, scan.STEP_SECONDS)[1]

    assert [reached_after_seeking(seconds) for seconds in (0, 30)] == [2, 30]
