"""Write the tutorial's files: messages to a bank in eight of Banking77's classes, unlabelled."""

import csv
import random
from pathlib import Path

import alkit

CLASSES = {
    "card_arrival",
    "card_not_working",
    "compromised_card",
    "declined_card_payment",
    "lost_or_stolen_card",
    "pending_card_payment",
    "request_refund",
    "transaction_charged_twice",
}

rows = alkit.make("dataset", "banking77").load().train
texts = [row["text"] for row in rows if row["label"] in CLASSES]
random.Random(0).shuffle(texts)  # The source is sorted by class.
with Path("messages.csv").open("w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["text"], *([text] for text in texts)])
print(f"Wrote {len(texts):,} messages to messages.csv.")

Path("classes.txt").write_text("".join(f"{name}\n" for name in sorted(CLASSES)))
print(f"Wrote {len(CLASSES)} classes to classes.txt.")
