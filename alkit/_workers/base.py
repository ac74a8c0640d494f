"""What every kind of worker offers."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Self, TypeVar

from alkit._contracts.errors import AlkitError

_Kept = TypeVar("_Kept")
_Shard = TypeVar("_Shard")
_Result = TypeVar("_Result")


class WorkerDiedError(AlkitError):
    """One call was lost with its process. Others can still be made."""


class Workers(ABC):
    """Many calls of one function, which travels to each worker once.

    Attributes:
        slots: How many calls can run at once. On a cluster it changes.
    """

    slots = 1
    _shards_per_slot = 3  # Enough that no worker idles while the oldest shard is awaited.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.close(abandon=kind is not None)

    @abstractmethod
    def send(self, function: Callable[..., Any]) -> None:
        """Choose the function. Each worker keeps its copy, with any state, between calls."""

    @abstractmethod
    def submit(self, *arguments: Any) -> Future[Any]:
        """Start a call."""

    @abstractmethod
    def result(self, future: Future[Any]) -> Any:
        """What a finished call returned."""

    @abstractmethod
    def close(self, *, abandon: bool) -> None:
        """Let the workers go. To `abandon` is not to wait for calls under way."""

    def finished(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """Those that have finished, once one has."""
        return wait(futures, return_when=FIRST_COMPLETED).done

    def in_order(
        self, function: Callable[[_Shard], _Result], work: Iterable[tuple[_Kept, _Shard]]
    ) -> Iterator[tuple[_Kept, _Result]]:
        """Stream shards through the function. The first of each pair stays in this process."""
        self.send(function)
        flying: deque[tuple[_Kept, Future[Any]]] = deque()

        def oldest() -> tuple[_Kept, _Result]:
            kept, future = flying.popleft()
            self.finished([future])
            return kept, self.result(future)

        for kept, shard in work:
            flying.append((kept, self.submit(shard)))
            while flying and (
                flying[0][1].done() or len(flying) >= self._shards_per_slot * self.slots
            ):
                yield oldest()
        while flying:
            yield oldest()
