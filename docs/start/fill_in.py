"""Stand in for a person in the tutorial: fill in a batch's labels with those of Banking77."""

import csv
import sys
from pathlib import Path

import alkit

batch = Path(sys.argv[1])
published = {row["text"]: row["label"] for row in alkit.make("dataset", "banking77").load().train}
with batch.open(newline="", encoding="utf-8-sig") as file:
    rows = [row | {"label": published[row["text"]]} for row in csv.DictReader(file)]
with batch.open("w", newline="", encoding="utf-8") as file:
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
print(f"Filled in {len(rows)} labels.")
