"""The checks as pytest cases. Nothing else in alkit imports pytest."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from alkit._contracts.errors import InputError
from alkit._contracts.kinds import GivenModel
from alkit.testing._runner import Check, checks_for, run
from alkit.testing._subject import Checkable, Subject


def parametrize_with_checks(
    kind: str, plugins: Iterable[Checkable], *, model: GivenModel | None = None
) -> Any:
    """Returns a pytest decorator that makes one named test of each plugin and check.

    A check of a capability that the plugin lacks is skipped.

    ```python
    @parametrize_with_checks("strategy", ["narrowest", Narrowest()])
    def test_contract(plugin, check):
        check(plugin)
    ```

    Args:
        kind: "strategy", "model", "explainer", "stopping", "metric", "encoder", "exporter" or
            "labeler".
        plugins: Specs or instances.
        model: A real model in place of the stand-in, as for `check`.

    Raises:
        AlkitError: The kind has no checks, or `plugins` is not a list.
    """
    import pytest

    checks = checks_for(kind)
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        raise InputError(f"plugins must be a list of specs or instances. Write [{plugins!r}].")
    cases = [
        pytest.param(
            plugin, partial(_run, kind, each, model), id=f"{_name(plugin)}-{each.__name__}"
        )
        for plugin in plugins
        for each in checks
    ]
    return pytest.mark.parametrize(("plugin", "check"), cases)


def _run(kind: str, check: Check, model: GivenModel | None, plugin: Checkable) -> None:
    import pytest

    __tracebackhide__ = True
    [outcome] = run([check], Subject(kind, plugin, model))
    if outcome.skipped:
        pytest.skip(outcome.skipped)
    if outcome.failure:
        raise outcome.failure


def _name(plugin: Checkable) -> str:
    return plugin if isinstance(plugin, str) else type(plugin).__name__
