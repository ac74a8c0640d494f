"""Choosing a study's documents, and fixing their highlights before anyone takes part."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts
from alkit._io import Record
from alkit._learning.seeds import stream
from alkit._plugins.registry import describe
from alkit._study.file import VERSION, Design, Document

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier


def design(records: Sequence[Record], classifier: "Classifier", n: int, seed: int) -> Design:
    """A random `n` of the labelled texts, in the file's order."""
    truth = {r.text: str(r.label) for r in records if r.label is not None and r.text.strip()}
    classes = sorted(set(truth.values()))
    if len(classes) < 2:
        raise InputError(
            "a study needs documents with true labels from two classes or more. "
            "Name the label column with --label."
        )
    if len(truth) < n:
        raise InputError(f"there are only {len(truth)} labelled documents. Lower -n to that.")
    texts, labels = as_texts(list(truth)), list(truth.values())
    chosen = sorted(stream(seed, "study documents").permutation(len(texts))[:n])
    documents = [
        Document(
            text=texts[at],
            label=labels[at],
            highlights=[(span.start, span.end) for span in spans if span.salient],
        )
        for at, spans in zip(chosen, classifier.explain([texts[at] for at in chosen]), strict=True)
    ]
    if not any(map(has_contrast, documents)):
        raise InputError(
            "the model highlights all or nothing of each document, so both groups would see the "
            "same. Use documents of several sentences, like those that it was trained on."
        )
    return Design(
        format="alkit-study",
        version=VERSION,
        seed=seed,
        model=describe("model", classifier.model_),
        classes=classes,
        documents=documents,
    )


def class_mismatch(of_model: Sequence[str], of_file: Sequence[str]) -> str | None:
    """What to tell someone whose model may have been trained for another task."""
    differences = [
        f"Only the {owner} has: {', '.join(sorted(set(own) - set(other)))}."
        for owner, own, other in (("model", of_model, of_file), ("file", of_file, of_model))
        if set(own) - set(other)
    ]
    if not differences:
        return None
    return (
        f"the model's classes are not the file's. {' '.join(differences)} "
        "Its highlights may not help with this task. Check the model, and the --label column."
    )


def has_contrast(document: Document) -> bool:
    """Whether some of it is highlighted, and some is not."""
    marked = "".join(document.text[start:end] for start, end in document.highlights)
    return 0 < len("".join(marked.split())) < len("".join(document.text.split()))
