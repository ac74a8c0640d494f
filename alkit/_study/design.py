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


def has_contrast(document: Document) -> bool:
    """Whether some of it is highlighted, and some is not."""
    marked = "".join(document.text[start:end] for start, end in document.highlights)
    return 0 < len("".join(marked.split())) < len("".join(document.text.split()))
