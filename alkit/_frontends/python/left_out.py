"""What `Project.add` warns of. The commands print these counts with their report."""

from collections.abc import Iterator

from alkit._project.importing import Added


def left_out(added: Added) -> Iterator[str]:
    """A label that was corrected in the project is no news, since every later export has it."""
    outcome = added.outcome
    counts = {
        "rows with a blank or missing text were left out": added.blanks,
        "texts now have labels that differ, to review in the page": outcome.conflicts,
        "labels do not stand, since other answers outweigh them": len(outcome.overruled),
        "labels were only emptied, and so stay": outcome.cleared,
        "labels that repeat a machine's were left out, to keep the audit blind": outcome.swayed,
        "rows whose id has another text in the project were left out": added.other_texts,
        "rows that name no one record of the review were left out": len(added.unmatched),
        "records that were excluded on their title now have an abstract": len(
            added.with_new_abstract
        ),
        f"columns were not kept ({', '.join(added.unkept)})": len(added.unkept),
    }
    for stray, _ in added.strays.most_common(1):
        counts[f'labels that name no class, such as "{stray[:40]}", were left out'] = (
            added.strays.total()
        )
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)
