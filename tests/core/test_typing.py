import re
import subprocess
import sys
from pathlib import Path

PLUGINS = Path(__file__).with_name("typed_plugins.py")


def test_mypy_passes_a_right_plugin_of_each_kind_and_refuses_a_wrong_one():
    command = [sys.executable, "-m", "mypy", PLUGINS]  # Any other option would miss the cache.
    said = subprocess.run(command, cwd=PLUGINS.parents[2], capture_output=True, text=True)
    refused = {int(line) for line in re.findall(r"typed_plugins\.py:(\d+): error", said.stdout)}
    lines = enumerate(PLUGINS.read_text().splitlines(), 1)
    wrong = {number for number, line in lines if line.endswith("# wrong")}
    assert refused == wrong, said.stdout + said.stderr
