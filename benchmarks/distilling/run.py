"""The default model against its student, exported to ONNX: scores on the test split, and speed."""

import os
import time
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from sklearn.metrics import f1_score

import alkit
from alkit.bench._split import initial_rows, split
from alkit.bench._suite import load_suite
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.datasets import DATASETS, LABELS_NEEDED

CLAIM = Claim(__file__)
LABELS, SEED, TIMED, WARM_UP = 500, 0, 300, 20


def cpu_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def exported(folder):
    """The folder's predict.py, on one thread."""
    import onnxruntime

    spec = spec_from_file_location("predict", folder / "predict.py")
    spec.loader.exec_module(script := module_from_spec(spec))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    script.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
    return script


def compare(dataset):
    part = split(alkit.make("dataset", dataset).load(), load_suite(LABELS_NEEDED), SEED)
    place = {row: at for at, row in enumerate(part.pool)}
    learner = alkit.Learner([text for text, _ in part.pool.values()], classes=part.classes)
    rows = initial_rows(part, LABELS, SEED)
    learner.teach([place[row] for row in rows], [part.pool[row][1] for row in rows])
    teacher, texts = learner.classifier, [row["text"] for row in part.test]
    truth = np.array([str(row["label"]) for row in part.test])
    with TemporaryDirectory() as name:
        folder, started = Path(name, "model"), time.process_time()
        card = teacher.export(folder, "onnx")
        exporting, student = time.process_time() - started, exported(folder)
        seconds = {}
        with patch.dict(os.environ, ALKIT_CACHE=str(Path(name, "cold"))):
            for who, model in (("teacher", teacher), ("student", student)):
                model.predict(texts[-WARM_UP:])
                seconds[who] = cpu_seconds(model.predict, texts[:TIMED])
        answers = {"teacher": teacher.predict(texts).astype(str), "student": student.predict(texts)}
        size = (folder / "model.onnx").stat().st_size
    right = {who: np.array(said) == truth for who, said in answers.items()}
    change = right["student"].astype(int) - right["teacher"]
    return {
        "accuracy": {who: hits.mean() for who, hits in right.items()},
        "f1": {who: f1_score(truth, said, average="macro") for who, said in answers.items()},
        "standard_error": change.std(ddof=1) / np.sqrt(len(change)),
        "test_texts": len(texts),
        "predict_seconds": seconds,
        "export_seconds": exporting,
        "bytes": size,
        "student": card["student"],
        "warnings": card["warnings"],
    }


def measure(options):
    import torch

    torch.set_num_threads(1)
    if not (CLAIM.results / "figures.json").exists():
        CLAIM.write("figures.json", "{}")
    for title in options.sets:
        CLAIM.record_part(title, **compare(DATASETS[title]))


def tables():
    rows = []
    for title in DATASETS:
        found = CLAIM.figures()[title]
        accuracy, f1, seconds = found["accuracy"], found["f1"], found["predict_seconds"]
        change = 100 * (accuracy["student"] - accuracy["teacher"])
        rows.append(
            [
                title,
                f"{accuracy['teacher']:.3f}",
                f"{change:+.1f} ± {196 * found['standard_error']:.1f}",
                f"{f1['teacher']:.3f}",
                f"{100 * (f1['student'] - f1['teacher']):+.1f}",
                f"{seconds['teacher'] / seconds['student']:.1f}",
                f"{found['export_seconds']:.0f} s",
            ]
        )
    header = ["Data", "Teacher's accuracy", "Student, in points", "Teacher's macro-F1"]
    return {"table": table([*header, "Student, in points", "Times as fast", "Export"], rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(DATASETS), default=list(DATASETS))
    CLAIM.main(parser, measure, tables)
