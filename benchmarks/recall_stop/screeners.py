"""Ways in which people screen. Each adds the records to a review, and reads until it is over.

Relevant records are the ones that people put off or get wrong, and irrelevant ones those that they
rule out unread. That is the worst case for a test of recall.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import alkit

BATCH = 10


class OverError(Exception):
    """The review has met its target, or was told to stop without."""


@dataclass
class Review:
    """`truth` says of each record's text whether it is relevant. The project never sees it."""

    project: alkit.Project
    truth: dict[str, bool]
    target: float
    rng: random.Random
    ids: dict[str, int] = field(default_factory=dict)
    decided: dict[str, bool] = field(default_factory=dict)

    def has_met_target(self) -> bool:
        found = sum(self.truth[text] for text, said in self.decided.items() if said)
        return found >= self.target * sum(self.truth.values())

    def some(self, relevant: float, irrelevant: float) -> set[str]:
        """Each record, with the chance for its kind."""
        chance = {True: relevant, False: irrelevant}
        return {text for text, kind in self.truth.items() if self.rng.random() < chance[kind]}

    def unread(self, among: set[str]) -> list[str]:
        return [text for text in self.truth if text in among and text not in self.decided]

    def add(self, texts: Iterable[str], *, with_decisions: bool = False) -> None:
        undecided = self.unread(set(texts))
        said = {text: self.truth[text] if with_decisions else None for text in undecided}
        rows = [{"title": text, "label": _WORDS[label]} for text, label in said.items()]
        self.project.add(rows, text="title", label="label")
        self.decided |= {text: label for text, label in said.items() if label is not None}
        for text in said:
            self.ids.setdefault(text, len(self.ids) + 1)

    def take(self, annotator: str | None = None, size: int = BATCH) -> list[str]:
        items = self.project.query(size, annotator=annotator)
        assert all(self.ids[item.text] == item.id for item in items), "Records were merged."
        return [item.text for item in items]

    def batches(self) -> Iterator[list[str]]:
        return iter(self.take, [])

    def say(self, text: str, relevant: bool, annotator: str | None = None) -> None:
        self.project.label(self.ids[text], _WORDS[relevant], annotator=annotator)
        self.decided[text] = relevant

    def decide(self, texts: Iterable[str], annotator: str | None = None) -> None:
        """The evidence is strongest just before a find, so that is when to look."""
        for text in texts:
            if self.truth[text]:
                self.look()
            self.say(text, self.truth[text], annotator)

    def read(self, share: float = 1) -> None:
        """In turn, until that share of the records is decided."""
        while len(self.decided) < share * len(self.truth) and (batch := self.take()):
            self.decide(batch)

    def look(self) -> str:
        if self.has_met_target():
            raise OverError
        if (advice := self.project.status()["advice"]).startswith("You can stop"):
            raise OverError
        return advice


_WORDS = {True: "relevant", False: "irrelevant", None: None}


def in_turn(review: Review) -> None:
    review.add(review.truth)
    review.read()


def imported_first(review: Review) -> None:
    review.add(review.some(0.3, 0.1), with_decisions=True)
    review.add(review.truth)
    review.read()


def searching(review: Review) -> None:
    review.add(review.truth)
    findable = review.some(0.3, 0.2)
    for batch in review.batches():
        review.decide(batch)
        review.decide(review.unread(findable)[:1])


def ruling_out_by_search(review: Review) -> None:
    review.add(review.truth)
    review.read(0.3)
    review.decide(review.unread(review.some(0, 0.9)))
    review.read()


def exclusions_while_a_batch_is_out(review: Review) -> None:
    review.add(review.truth)
    batch = review.take("Ann", len(review.truth) // 3)
    review.add(review.some(0, 0.9) - set(batch), with_decisions=True)
    review.decide(batch, "Ann")
    review.read()


def skipping(review: Review) -> None:
    review.add(review.truth)
    hard, skipped = review.some(0.5, 0.05), set()
    for batch in review.batches():
        for text in batch:
            if text in hard:
                review.project.skip(review.ids[text])
                skipped.add(text)
            else:
                review.decide([text])
        if review.look().startswith("Do not stop yet"):
            review.decide(review.unread(skipped))
    review.decide(review.unread(skipped))


def leaving_blanks(review: Review) -> None:
    review.add(review.truth)
    hard = review.some(0.5, 0.05)
    for batch in review.batches():
        review.decide(text for text in batch if text not in hard)
        hard -= set(batch)


def breaking_off(review: Review) -> None:
    review.add(review.truth)
    hard = review.some(0.5, 0.05)
    for batch in review.batches():
        end = next((at for at, text in enumerate(batch) if text in hard), len(batch))
        review.decide(batch[:end])
        hard -= set(batch[end : end + 1])


def changing_decisions(review: Review) -> None:
    """A slip is put right at once, or taken back and left for later."""
    review.add(review.truth)
    slips, doubts = review.some(0.8, 0.1), review.some(0.7, 0.5)
    for batch in review.batches():
        for text in batch:
            if text not in slips:
                review.decide([text])
                continue
            slips.remove(text)
            review.look()
            review.say(text, not review.truth[text])
            if text in doubts:
                review.project.undo()
                del review.decided[text]
            else:
                review.say(text, review.truth[text])


def two_screeners(review: Review) -> None:
    """Bo works ahead of Ann. He turns down some of her finds, and a third person settles those."""
    review.add(review.truth)
    disputed = review.some(0.3, 0)
    while any(batches := (review.take("Ann"), review.take("Bo"))):
        for name, batch in zip(("Bo", "Ann"), batches[::-1], strict=True):
            for text in batch:
                if name == "Bo" and text in disputed and text in review.decided:
                    review.project.label(review.ids[text], "irrelevant", annotator=name)
                    review.project.label(review.ids[text], "relevant")
                else:
                    review.decide([text], name)


def added_late(review: Review) -> None:
    """A stop before the addition would speak only of the records that were there."""
    late = review.some(0.5, 0.3)
    review.add(text for text in review.truth if text not in late)
    while len(review.decided) < len(review.ids) / 2:
        for text in review.take():
            review.say(text, review.truth[text])
    batch = review.take()
    review.add(late)
    review.decide(batch)
    review.read()


@dataclass
class _Labeler:
    flagged: set[str]

    def label(self, texts: list[str], classes: object) -> list[str | None]:
        return [_WORDS[text in self.flagged] for text in texts]


def with_a_labeler(review: Review) -> None:
    review.add(review.truth)
    review.project.prelabel(_Labeler(review.some(0.6, 0.15)), name="machine")
    review.read()


BEHAVIOURS: dict[str, Callable[[Review], None]] = {
    "Read every record in turn": in_turn,
    "Imported decisions first": imported_first,
    "Found a tenth by search": searching,
    "Ruled out most irrelevant records by search, midway": ruling_out_by_search,
    "Imported such exclusions while a batch was out": exclusions_while_a_batch_is_out,
    "Skipped half of the relevant ones until told to return": skipping,
    "Left half of the relevant ones blank at first": leaving_blanks,
    "Broke off at half of the relevant ones": breaking_off,
    "Changed decisions, or took them back": changing_decisions,
    "Two screeners, with conflicts": two_screeners,
    "Added a third of the records late": added_late,
    "Had a machine label first, which missed 40%": with_a_labeler,
}
