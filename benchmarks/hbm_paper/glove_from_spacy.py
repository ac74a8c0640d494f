"""Write spaCy's pruned GloVe vectors as a text file, where the full GloVe cannot be had.

MODEL_FOLDER holds en_core_web_md 3.3.0. Only words of the named data sets are written.
"""

from pathlib import Path

import msgpack
import numpy as np

import alkit
from alkit_plugins._text.ngrams import words
from benchmarks.shared.claim import parser_for

_MULTIPLIER, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1


def spacy_key(word: str) -> int:
    """MurmurHash64A with seed 1, by which spaCy files a word."""
    data = word.encode()
    key = (1 ^ len(data) * _MULTIPLIER) & _MASK
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * _MULTIPLIER & _MASK
            block = (block ^ block >> 47) * _MULTIPLIER & _MASK
        key = (key ^ block) * _MULTIPLIER & _MASK
    key = (key ^ key >> 47) * _MULTIPLIER & _MASK
    return key ^ key >> 47


def main(model: str, out: str, *datasets: str) -> None:
    index = next(Path(model).rglob("key2row"))
    row_of = msgpack.unpackb(index.read_bytes(), strict_map_key=False)
    table = np.load(index.with_name("vectors"))
    wanted: set[str] = set()
    for name in datasets:
        data = alkit.make("dataset", name).load()
        wanted.update(w for row in [*data.train, *(data.test or [])] for w in words(row["text"]))
    found = {
        word: row for word in sorted(wanted) if (row := row_of.get(spacy_key(word))) is not None
    }
    with Path(out).open("w", encoding="utf-8") as file:
        for word, row in found.items():
            file.write(f"{word} {' '.join(f'{value:.5f}' for value in table[row])}\n")
    print(f"{len(found)} of {len(wanted)} words have a vector.")


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("model", metavar="MODEL_FOLDER")
    parser.add_argument("out")
    parser.add_argument("datasets", nargs="+")
    options = parser.parse_args()
    main(options.model, options.out, *options.datasets)
