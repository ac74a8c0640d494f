"""What an exporter must do. By default it meets a tiny network that is made here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.task import ANY_OF, ONE_OF, Task
from alkit._learning.classifier import Classifier
from alkit._learning.export import export
from alkit.testing._pickles import holds_pickle
from alkit.testing._subject import NotApplicable, Subject
from alkit.testing._texts import TEXTS

# Out of order, and hard to quote.
_CLASSES: list[Label] = ['the "keys"', "खाना", "a\\b, c"]


def runs_without_alkit(subject: Subject) -> None:
    with _exported(subject, ONE_OF, [_CLASSES[at % 3] for at in range(len(TEXTS))]) as folder:
        if pickles := [p.name for p in folder.rglob("*") if p.is_file() and holds_pickle(p)]:
            raise subject.fault(f"wrote a pickle, {pickles[0]}", "Write JSON, npz or safetensors.")


def several_labels(subject: Subject) -> None:
    if not getattr(subject.unused, "multi_label", False):
        raise NotApplicable("it does not have multi_label = True")
    with _exported(subject, ANY_OF, [_CLASSES[at % 3 :][: at % 4] for at in range(len(TEXTS))]):
        pass


CHECKS = (runs_without_alkit, several_labels)


@contextmanager
def _exported(subject: Subject, task: Task, labels: list[Any]) -> Iterator[Path]:
    with TemporaryDirectory() as name:
        model = subject.given_model or _tiny_model(Path(name, "encoder"))
        with subject.facing(f"on a {task.name} classifier"):
            classifier = Classifier(model=model, classes=_CLASSES, task=task.name)
            export(classifier.fit(TEXTS, labels), Path(name, "exported"), subject.fresh())
        yield Path(name, "exported")


def _tiny_model(folder: Path) -> str:
    import torch
    from safetensors.torch import save_file
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(re.findall(r"\w+|\S", " ".join(TEXTS).lower())))
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *words]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=2, initializer_range=0.3, **sizes)
    torch.manual_seed(0)
    config.save_pretrained(folder)
    save_file(BertModel(config).state_dict(), folder / "model.safetensors")
    BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    return f"fusion(encoder={str(folder)!r})"
