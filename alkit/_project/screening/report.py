"""What a review's write-up needs: the counts of a PRISMA diagram, and the method's settings."""

from typing import Any

from alkit import __version__
from alkit._io.formats.bibliographic.decisions import RELEVANT
from alkit._project.choices import chosen_model
from alkit._project.labels import review
from alkit._project.labels.classes import Classes
from alkit._project.screening.progress import progress
from alkit._project.store import answers, citations, events, settings
from alkit._project.store.file import Db


def report(db: Db) -> dict[str, Any]:
    now, by_source = progress(db, settings.get(db, "stopping")), citations.count_by_source(db)
    sources = [
        {"name": source["name"], "records": by_source.get(number, 0) + source["blank"]}
        for number, source in enumerate(settings.get(db, "sources", []))
    ]
    counts = {name: value for name, value in now["screening"].items() if name != "finds"}
    return {
        "sources": sources,
        "counts": counts | {"screened_twice": answers.count_answered_twice(db)},
        "settings": {
            "version": __version__,
            "model": chosen_model(db),
            **{
                name: settings.get(db, name) for name in ("strategy", "stopping", "seed", "overlap")
            },
            "about": Classes(db).descriptions().get(RELEVANT),
        },
        "screeners": [name for name, *_ in events.by_annotator(db) if name],
        "agreement": review.agreement(db),
        "stopping": now["stopping"],
        "advice": now["advice"],
    }
