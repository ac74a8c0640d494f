"""The pretrained weights that a project stays with, whatever the hub publishes later.

A model takes part through an optional method, `pinned_options(first_release=...)`, which gives the
options that would build it again as it is now. It must not need the network.
"""

from dataclasses import replace

from alkit._contracts.errors import AlkitError
from alkit._plugins.former import restored
from alkit._plugins.registry import make
from alkit._plugins.spec import Spec
from alkit._project.store import settings
from alkit._project.store.file import Db, Store


def model_spec(db: Db) -> str:
    """The project's model, with the options that were pinned."""
    chosen = restored("model", settings.get(db, "model"))
    if not (pinned := settings.get(db, "pinned")):
        return chosen
    spec = Spec.parse(chosen)
    return str(replace(spec, options=spec.options | pinned))


def record(store: Store) -> None:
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
