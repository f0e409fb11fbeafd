import subprocess
import sys

EVERY_HELP = """
import sys
from webapp.cli import COMMANDS, main, study

for words in [[], *([name] for name in COMMANDS), *(["study", name] for name in study.COMMANDS)]:
    assert main([*words, "--help"], standalone_mode=False) == 0
print(*sys.modules, file=sys.stderr)
"""
SLOW = {"django.db", "faiss", "matplotlib", "onnxruntime", "rapidocr", "scipy", "sklearn", "torch"}


def test_no_help_waits_for_a_slow_library():
    done = subprocess.run([sys.executable, "-c", EVERY_HELP], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "catalogue" in done.stdout
    assert SLOW.intersection(done.stderr.split()) == set()
