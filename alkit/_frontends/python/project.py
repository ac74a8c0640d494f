"""The public face of a project."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alkit._contracts.capabilities import GivenClasses, Label
from alkit._contracts.errors import AlkitWarning, InputError
from alkit._contracts.kinds import Labeler
from alkit._frontends.python.display import Found, Items, Status, rendered
from alkit._frontends.python.left_out import left_out
from alkit._frontends.python.page import Page, is_served
from alkit._frontends.python.unseen_plugins import refuse_unseen
from alkit._project import Item, NoLabel, Workspace
from alkit._project.sources import Named

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier


class Project(AbstractContextManager["Project"]):
    """Texts, labels and their history in one file, which is created or opened.

    Threads and processes may share it. Every change is on disk when its method returns. An
    argument that is left out keeps what the file has, or the default in a new one.

    ```python
    with alkit.Project("orders.alkit", classes=["food", "parcel"]) as project:
        project.add(alkit.read("orders.csv"))
        for item in project.query(20):
            project.label(item.id, input(item.text))
    ```

    Args:
        path: The file.
        classes: Every class. Leave it out of a new project to accept classes as they appear.
            A dict maps each name to a description or None, for the model and the annotators.
        model: A spec.
        strategy: A spec.
        stopping: A stopping rule's spec, or several. `status` advises by them.
        seed: The source of all randomness. It cannot change later.
        audit: The share of texts to label that measure accuracy and never train. By default 0.2.
        overlap: The share of texts that a second named annotator labels too. By default 0.
        task: "single_label" (the default), "multi_label" or "screening". It cannot change later.

    Raises:
        AlkitError: If a choice cannot be used, or the file is no project. Any method raises it
            when the file cannot be written, and then changes nothing.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        classes: GivenClasses | None = None,
        model: str | None = None,
        strategy: str | None = None,
        stopping: str | Sequence[str] | None = None,
        seed: int | None = None,
        audit: float | None = None,
        overlap: float | None = None,
        task: str | None = None,
    ) -> None:
        choices = {"model": model, "strategy": strategy, "stopping": stopping, "seed": seed}
        given: dict[str, Any] = {"classes": classes, "audit": audit, "overlap": overlap} | choices
        given["task"] = task
        if not Path(path).expanduser().exists():
            with Workspace.create(path, **given):
                given = {}
        with ExitStack() as on_failure:
            self._workspace = on_failure.enter_context(Workspace(path))
            if is_served(self._workspace):
                refuse_unseen(model, strategy)
            if any(value is not None for value in given.values()):
                self._workspace.choose(**given)
            on_failure.pop_all()
        self._desk = self._workspace.desk
        self._page: Page | None = None

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<alkit.Project {str(self._workspace.store.name)!r}>"

    def _repr_html_(self) -> str | None:
        """Showing a project must not train, so it has no accuracy. `status()` has."""
        store = self._workspace.store
        return None if store.closed else rendered("project", store.name.name, self._desk.status())

    def close(self) -> None:
        """Let go of the file, and stop the page if it is served. There is nothing to save."""
        if self._page is not None:
            self._page.stop()
        self._workspace.close()

    @property
    def classes(self) -> list[Label]:
        """The classes, in the order that they were added."""
        return self._desk.classes()

    @property
    def descriptions(self) -> dict[Label, str]:
        """The description of each class that has one."""
        return self._desk.descriptions()

    @property
    def classifier(self) -> "Classifier":
        """A classifier trained on the labels so far, apart from the audit's.

        Raises:
            AlkitError: If those labels are not of two classes or more, and the model cannot
                start from the class names.
        """
        return self._workspace.trainer.classifier()[0]

    def add(
        self,
        records: Any,
        *,
        text: str | int | Sequence[str | int] | None = None,
        label: str | int | Sequence[str | int] | None = None,
        id: str | int | None = None,
        machine: str | None = None,
    ) -> int:
        """Add texts and their labels, all or nothing. Blank and known rows are left out.

        A column that is named once need not be named again for later tables that have it. A
        warning says if rows, labels or a likely text column were left out, or labels conflict.

        Args:
            records: Strings, records from `alkit.read`, a pandas or polars DataFrame, a Hugging
                Face data set, or a list of dicts.
            text: A table's text column, or several to join. By default it is found.
            label: Its label column, or "none".
            id: Its column of your own ids, or "none". A row with a known id updates its item. If
                the text has changed, the label stays and is listed for review.
            machine: The name of the model that made the labels, if people did not.

        Returns:
            How many items are new.

        Raises:
            AlkitError: Names the row that cannot be added.
        """
        with self._workspace.adding() as additions:
            added = additions.add(records, named=Named.of(text, label, id), machine=machine)
            for message in left_out(added):
                warnings.warn(message, AlkitWarning, stacklevel=2)
        return added.items

    def prelabel(
        self,
        labeler: str | Labeler,
        n: int | None = None,
        *,
        name: str | None = None,
        retry: bool = False,
    ) -> dict[str, Any]:
        """Have a labeler label the texts that it has not been asked about, audit texts first.

        Its answers are saved as they come. They help the model, and never count as people's.

        Args:
            labeler: A spec, such as "chat(model='...', url='...')", or an instance.
            n: The most texts to ask about.
            name: What to keep its labels under. By default, its own name.
            retry: Also ask again about the texts that it gave no label.

        Returns:
            The `labeler`'s name, how many texts were `asked` about, `labeled` and are `left`, the
            `tokens` used, and in `no_label` how many texts got none for each reason.

        Raises:
            AlkitError: If the labeler fails, there are not two classes to choose from, or the
                name has labels from another labeler or prompt.
        """
        work = self._workspace.prelabeling(labeler, n, name, retry=retry)
        work.run()
        return work.report()

    def query(
        self, n: int, *, annotator: str | None = None, second_look: bool = False
    ) -> list[Item]:
        """The texts to label next, with audit texts mixed in. It trains if labels have changed.

        Until they do, it gives one annotator the same texts, and for half an hour no other.

        Args:
            n: How many.
            annotator: Who will label them.
            second_look: In a multi-label project, give texts that were labelled before a class
                was added. Answer each with all of its classes, as usual.

        Returns:
            `n` items, or fewer if fewer are left.

        Raises:
            AlkitError: If `n` is below 1, or the model or the strategy fails.
        """
        return Items(self._workspace.query(n, annotator, second_look=second_look))

    def label(
        self,
        id: int,
        label: Label | Iterable[Label],
        *,
        annotator: str | None = None,
        seconds: float | None = None,
    ) -> None:
        """Label an item and its copies. Labelling it again corrects one's own answer.

        Args:
            id: The item's, which is its `alkit_id` and not an id of your own.
            label: Its class. In a multi-label project, a list of all its classes, or [].
            annotator: Whose vote it is. A label with no name settles a conflict, if there is one,
                and is otherwise one more vote.
            seconds: How long the answer took.

        Raises:
            AlkitError: If there is no such item, the label is not a declared class, or it is a
                list in a project that takes one class for each text.
        """
        self._desk.answer(id, label, annotator, seconds=seconds)

    def skip(self, id: int, *, annotator: str | None = None) -> None:
        """Never give this annotator the item again.

        Args:
            id: The item's.
            annotator: Who skips it.

        Raises:
            AlkitError: If there is no such item.
        """
        self._desk.answer(id, NoLabel.SKIP, annotator)

    def no_class_fits(self, id: int, *, annotator: str | None = None) -> None:
        """Answer that an item is junk or off the topic. It neither trains nor counts as an error.

        Args:
            id: The item's.
            annotator: Who says so.

        Raises:
            AlkitError: If there is no such item.
        """
        self._desk.answer(id, NoLabel.NO_CLASS_FITS, annotator)

    def undo(self, *, annotator: str | None = None) -> int | None:
        """Take back the latest answer.

        Args:
            annotator: Whose.

        Returns:
            Its item's id, or None if there is nothing to undo.

        Raises:
            AlkitError: If the project is closed.
        """
        return self._desk.undo(annotator)

    def labels(self) -> dict[int, Any]:
        """The labels that stand.

        Returns:
            The label of every labelled item by id, with copies and audit texts.

        Raises:
            AlkitError: If the project is closed.
        """
        return self._desk.labels()

    def records(self) -> list[dict[str, Any]]:
        """Every item in import order, as `alkit export` writes it. A DataFrame takes the list.

        Returns:
            For each item a dict of `alkit_id`, `text`, `label` and your other columns.

        Raises:
            AlkitError: If the project is closed.
        """
        with self._workspace.exported() as (_, rows):
            return list(rows)

    def search(self, words: str) -> list[dict[str, Any]]:
        """Find texts to label, such as those of a rare class.

        Args:
            words: A text must hold them all, in any case and with or without accents. In a
                review they may also be an author, a DOI, a note or a record's id.

        Returns:
            For each distinct text a dict of `id`, `text` and `label`, which may be None. The `id`
            is what `label` takes. `records` calls it `alkit_id`, beside any `id` of your own.

        Raises:
            AlkitError: If `words` is not a string.
        """
        if not isinstance(words, str):
            raise InputError('give the words to search for as one string, such as "lost card".')
        return Found(self._desk.search(words, limit=sys.maxsize))

    def serve(self, *, port: int = 0) -> Page:
        """Show the labelling page in the notebook, and return at once. Elsewhere, print its link.

        The page is served to this machine alone, until it is stopped or the project is closed.

        Args:
            port: By default any free one. If the page is running already, it stays where it is.

        Returns:
            The page, which has a `url` and a method `stop()`.

        Raises:
            AlkitError: If the port cannot be used, the project is closed, or its model or strategy
                was registered in this program and is not installed as a package.
        """
        self._desk.overview()  # Says so if the project is closed.
        if self._page is None or not self._page.running:
            self._page = Page(self._workspace, port)
        self._page.show()
        return self._page

    def add_class(self, name: Label) -> None:
        """Allow one more class.

        In a multi-label project it is unknown for the texts that are labelled already, until
        `query(n, second_look=True)` brings them back.

        Args:
            name: A string or an integer.

        Raises:
            AlkitError: If the name is blank or taken.
        """
        self._desk.add_class(name)

    def describe_class(self, name: Label, description: str | None) -> None:
        """Say what a class is for. Annotators see it, and the default model learns from it.

        Args:
            name: The class.
            description: At most 2,000 characters, or None to remove it.

        Raises:
            AlkitError: If there is no such class, or the description is too long.
        """
        self._desk.describe_class(name, description)

    def rename_class(self, old: Label, new: Label) -> None:
        """Rename a class in every label. Labels may still use the old name.

        Args:
            old: Its name now.
            new: Its name from now on.

        Raises:
            AlkitError: If `old` is no class, or `new` is one.
        """
        self._desk.rename_class(old, new)

    def merge_classes(self, source: Label, target: Label) -> None:
        """Turn every label of one class into another. This cannot be undone.

        Args:
            source: The class that goes.
            target: The class that stays. It keeps both descriptions.

        Raises:
            AlkitError: Unless they are two of the classes.
        """
        self._desk.merge_classes(source, target)

    def status(self) -> dict[str, Any]:
        """Where the project stands. It trains if labels have changed.

        Returns:
            Counts, accuracy and advice, as `alkit status --json` prints them.

        Raises:
            AlkitError: If the model fails. A missing plugin gives only a warning.
        """
        return Status(self._workspace.status())

    def shares(self) -> dict[str, Any]:
        """Each class's share of the items, with the model's errors corrected by the audit.

        It trains five models, and predicts up to 20,000 texts.

        Returns:
            Shares with 95% intervals, as `alkit shares --json` prints them.

        Raises:
            AlkitError: If the model fails.
        """
        return self._workspace.shares()
