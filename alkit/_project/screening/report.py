"""What a review's write-up needs: the counts of a PRISMA diagram, and the method's settings."""

from typing import Any

from alkit import __version__
from alkit._io.formats.bibliographic.decisions import RELEVANT
from alkit._project.labels import order, review
from alkit._project.labels.classes import Classes
from alkit._project.screening import rankers
from alkit._project.screening.arrival import source_names
from alkit._project.screening.progress import progress
from alkit._project.store import answers, citations, events, settings
from alkit._project.store.file import Db


def report(db: Db) -> dict[str, Any]:
    now, by_source = progress(db, settings.get(db, "stopping")), citations.count_by_source(db)
    files, screeners = settings.get(db, "sources", []), events.annotators(db)
    sources = [
        {"name": name, "records": by_source.get(number, 0) + files[number]["blank"]}
        for number, name in enumerate(source_names(files))
    ]
    ranked_by = rankers.count(db, order.as_read(db))
    most_used = {
        kind: max(ranked_by[kind], key=ranked_by[kind].__getitem__, default=spec)
        for kind, spec in rankers.chosen(db).items()
    }
    counts = {name: value for name, value in now["screening"].items() if name != "finds"}
    return {
        "sources": sources,
        "counts": counts | {"screened_twice": answers.count_answered_twice(db)},
        "settings": {
            "version": __version__,
            **most_used,
            **{name: settings.get(db, name) for name in ("stopping", "seed", "overlap")},
            "about": Classes(db).descriptions().get(RELEVANT),
        },
        "ranked_by": {kind: dict(used) for kind, used in ranked_by.items()},
        "screeners": list(filter(None, screeners)),
        "screened_unnamed": "" in screeners,
        "agreement": review.agreement(db),
        "stopping": now["stopping"],
        "advice": now["advice"],
    }
