"""Spotting pickles among saved files, without loading any."""

import re
import zipfile
from pathlib import Path

_SUFFIXES = {".joblib", ".pickle", ".pkl"}
# A pickle's first two bytes, or the header of a NumPy array of Python objects.
_START = re.compile(rb"\x80[\x02-\x05]|\x93NUMPY.*'\|O'", re.DOTALL)
_START_LENGTH = 128


def holds_pickle(path: Path) -> bool:
    if path.suffix in _SUFFIXES:
        return True
    if path.suffix == ".safetensors":  # It starts with a length, which may be any two bytes.
        return False
    with path.open("rb") as file:
        start = file.read(_START_LENGTH)
    if not (start.startswith(b"PK") and zipfile.is_zipfile(path)):
        return bool(_START.match(start))
    with zipfile.ZipFile(path) as archive:  # Both np.savez and torch.save write one.
        for name in archive.namelist():
            with archive.open(name) as member:
                if name.endswith(".pkl") or _START.match(member.read(_START_LENGTH)):
                    return True
    return False
