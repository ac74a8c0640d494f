"""The encoder and weights that a project stays with, whatever is added or published later.

A model takes part through an optional method, `pinned_options(first_release=...)`, which gives the
options that would build it again as it is now. It must not need the network.
"""

from typing import Any

from alkit._contracts.errors import AlkitError
from alkit._plugins.former import restored
from alkit._plugins.open_options import suited
from alkit._plugins.registry import make
from alkit._plugins.spec import with_options
from alkit._project.choices import chosen_model
from alkit._project.store import items, settings, texts
from alkit._project.store.file import Db, Store


def model_spec(db: Db) -> str:
    """The project's model, with the options that were pinned."""
    return with_options(restored("model", chosen_model(db)), settings.get(db, "pinned"))


def suit(db: Db) -> dict[str, Any]:
    """Once there are texts, have the model choose what it left open. Returns what is new."""
    if settings.get(db, "suited") is not None or not (size := texts.last_id(db)):
        return {}
    try:
        model = make("model", model_spec(db))
    except AlkitError:  # The trainer says what is wrong, and how to choose another.
        return {}
    _, options = suited(model, size, lambda at: items.words(db, [i + 1 for i in at]))
    settings.put(db, "suited", options)
    return options


def record(store: Store) -> None:
    with store.read() as db:
        is_open = settings.get(db, "suited") is None
    if is_open:
        with store.write() as db:
            suit(db)
    with store.read() as db:
        spec, before = model_spec(db), settings.get(db, "pinned")
    try:
        ask = getattr(make("model", spec), "pinned_options", None)
    except AlkitError:  # The trainer says what is wrong, and how to choose another.
        return
    # Choosing a model stores an empty pin, so only a project of the first release has none.
    if ask and (pinned := ask(first_release=before is None)) != before:
        with store.write() as db:
            if model_spec(db) == spec:  # Or someone has just chosen another.
                settings.put(db, "pinned", pinned)
