import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.needs import missing


@pytest.mark.usefixtures("shared_data")
def test_the_short_drill_loses_and_doubles_nothing():
    drill = [sys.executable, "-m", "benchmarks.drill", "--uploads=28"]
    if sys.platform != "linux":
        missing("Linux, for a small disk")
    done = subprocess.run(drill, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    if done.stderr.startswith("unshare:"):
        missing("a mount namespace")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "28 uploads, 14 matches and 0 problems." in done.stdout
