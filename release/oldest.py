"""Print a pip constraint for each lower bound in pyproject.toml, for `make test-oldest`."""

import re
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"

project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
for group in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in group:
        if bound := re.match(r"([\w-]+)(?:\[.*\])?>=([\w.]+)", requirement):
            print(f"{bound[1]}=={bound[2]}")
