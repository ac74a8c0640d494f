"""Write a release's samples, once: python -m tests.released.writing FOLDER

All the texts and labels are model-written.
"""

import json
import os
import sys
from pathlib import Path

import alkit
from alkit._project import Workspace
from tests.samples import corpus, tagged

ENCODER = "encoder='../version1/encoder'"
NEW_TEXTS = corpus(6, seed=9)[0]


def figures(project):
    """What must stay as it is. Accuracy needs a model, and so is not among them."""
    status = project.status()
    counts = ("task", "items", "texts", "labeled", "skipped", "conflicts", "changed", "classes")
    return {
        "labels": {str(item): label for item, label in project.labels().items()},
        "records": project.records(),
        "descriptions": project.descriptions,
        "status": {key: status[key] for key in counts},
        "labelers": [[each["name"], each["labeled"]] for each in status["labelers"]],
    }


class Everything:
    def label(self, texts, classes):
        return [next(iter(classes)) if at % 5 else None for at in range(len(texts))]


def tickets(path):
    texts, labels = corpus(40)
    rows = [{"ticket": f"T{at}", "text": text} for at, text in enumerate(texts)]
    with alkit.Project(path, classes=dict.fromkeys(labels, "A topic"), model="tfidf") as project:
        project.add(rows, id="ticket")
        for item in project.query(20, annotator="ann"):
            project.label(item.id, labels[item.id - 1], annotator="ann")
        changed = next(iter(project.labels())) - 1
        project.add([rows[changed] | {"text": f"{texts[changed]} Edited."}], id="ticket")
        project.prelabel("everything", n=15)


def tags(path):
    texts, labels = tagged(40)
    with alkit.Project(path, task="multi_label", model="tfidf") as project:
        project.add(texts)
        for item_id, label in enumerate(labels[:20], 1):
            project.label(item_id, label, annotator="ann")
        project.label(1, [] if labels[0] else labels[1], annotator="bob")
        project.label(21, [], annotator="bob")
        project.skip(22, annotator="bob")
        project.add_class("later")
        project.label(23, ["later"], annotator="ann")


def review(path):
    texts, labels = corpus(40)
    rows = [{"title": t, "abstract": t, "doi": f"10.5555/{at}"} for at, t in enumerate(texts)]
    with alkit.Project(path, task="screening", classes={"relevant": texts[0]}) as project:
        project.add([*rows, rows[3] | {"title": texts[3].upper()}])
        for item in project.query(15, annotator="ann"):
            sought = labels[item.id - 1] == labels[0]
            project.label(item.id, "relevant" if sought else "irrelevant", annotator="ann")
    with Workspace(path) as workspace:
        workspace.desk.screening.set_note(1, "Ask the authors.", "ann")


def models():
    (texts, labels), (several, lists) = corpus(12), tagged(12)
    decisions = ["relevant" if label == labels[0] else "irrelevant" for label in labels]
    return {
        "fusion": (f"fusion({ENCODER})", "single_label", texts, labels),
        "tuned": (f"tuned({ENCODER}, epochs=1)", "single_label", texts, labels),
        "fusion_multi_label": (f"fusion({ENCODER})", "multi_label", several, lists),
        "tfidf_multi_label": ("tfidf", "multi_label", several, lists),
        "screener": ("screener", "screening", texts, decisions),
    }


def outputs(classifier, texts):
    return {
        "classes": classifier.classes_.tolist(),
        "predictions": list(classifier.predict(texts)),
        "probabilities": classifier.predict_proba(texts).round(5).tolist(),
    }


def main(folder):
    folder.mkdir()
    os.chdir(folder)  # The specs name the encoder from here.
    alkit.register("labeler", "everything")(Everything)
    expected = {"texts": NEW_TEXTS, "projects": {}, "models": {}}
    for write in (tickets, tags, review):
        write(name := f"{write.__name__}.alkit")
        with alkit.Project(name) as project:
            expected["projects"][name] = figures(project)
    for name, (spec, task, texts, labels) in models().items():
        classifier = alkit.Classifier(model=spec, task=task).fit(texts, labels)
        classifier.save(name)
        expected["models"][name] = outputs(classifier, NEW_TEXTS)
    Path("expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
