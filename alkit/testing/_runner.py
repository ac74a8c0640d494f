"""Running a plugin's checks, and saying which failed."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from alkit._contracts.errors import AlkitError, InputError, PluginError, suggest
from alkit._contracts.kinds import GivenModel
from alkit.testing import (
    _encoders,
    _explainers,
    _exporters,
    _generators,
    _labelers,
    _metrics,
    _models,
    _stopping,
    _strategies,
)
from alkit.testing._fields import FORMS
from alkit.testing._subject import Checkable, NotApplicable, Subject

Check = Callable[[Subject], None]

_CHECKS: Mapping[str, Sequence[Check]] = {
    "strategy": _strategies.CHECKS,
    "model": _models.CHECKS,
    "explainer": _explainers.CHECKS,
    "stopping": _stopping.CHECKS,
    "metric": _metrics.CHECKS,
    "encoder": _encoders.CHECKS,
    "exporter": _exporters.CHECKS,
    "labeler": _labelers.CHECKS,
}


@dataclass(frozen=True)
class Outcome:
    name: str
    failure: AlkitError | None = None
    skipped: str | None = None


def check(kind: str, plugin: Checkable, *, model: GivenModel | None = None) -> None:
    """Run every check of the contract, and return quietly if all pass.

    A strategy, an explainer or a metric meets a stand-in model. A model is trained several times,
    on at most 12 short texts. The checks work on copies, so an instance is left as it was. A
    plugin that gives or needs `Marginals` is checked in the task "multi_label" too, or only there.

    Args:
        kind: "strategy", "model", "explainer", "stopping", "metric", "encoder", "exporter" or
            "labeler".
        plugin: A spec or an instance.
        model: A real model in place of the stand-in. A plugin that needs a capability of its own
            meets by default a registered model that has it.

    Raises:
        AlkitError: Names each check that failed, with its cause and its fix.
    """
    checks = checks_for(kind)
    subject = Subject(kind, plugin, model)
    raise_failures(subject, list(run(checks, subject)))


def checks_for(kind: str) -> Sequence[Check]:
    if kind not in _CHECKS:
        raise InputError(f'there are no checks for the kind "{kind}". {suggest(kind, _CHECKS)}')
    return _CHECKS[kind]


def run(checks: Sequence[Check], subject: Subject) -> Iterator[Outcome]:
    """The first check is the ordinary case. An error there is no fault of a later, odd input."""
    ordinary: dict[str, AlkitError] = {}
    for each in checks:
        try:
            _in_each_task(each, subject)
        except NotApplicable as reason:
            yield Outcome(each.__name__, skipped=str(reason))
        except AlkitError as error:
            cause = repr(error.__cause__ or error)
            if each is checks[0]:
                ordinary[cause] = error
            yield Outcome(each.__name__, failure=ordinary.get(cause, error))
        else:
            yield Outcome(each.__name__)


def raise_failures(subject: Subject, outcomes: Sequence[Outcome]) -> None:
    """One fault often fails several checks in the same way, and is then told once."""
    failed = [outcome for outcome in outcomes if outcome.failure]
    names_by_cause: dict[str, list[str]] = {}
    for outcome in failed:
        names_by_cause.setdefault(str(outcome.failure), []).append(outcome.name)
    if failed:
        lines = [f"- {', '.join(names)}: {cause}" for cause, names in names_by_cause.items()]
        heading = f"{subject.name} failed {len(failed)} of {len(outcomes)} checks."
        raise PluginError("\n".join([heading, *lines])) from failed[0].failure


def _in_each_task(each: Check, subject: Subject) -> None:
    reasons = []
    for task in subject.tasks:
        subject.task = task
        try:
            _with_fitting_fields(each, subject)
        except NotApplicable as reason:
            reasons.append(reason)
        except AlkitError as error:
            if task is subject.tasks[0]:
                raise
            raise PluginError(f'in the task "{task.name}", {error}') from error.__cause__
    if len(reasons) == len(subject.tasks):
        raise reasons[0]


def _with_fitting_fields(each: Check, subject: Subject) -> None:
    """Only an ordinary round decides what the fields hold, so a change of form hides no fault."""
    fields = subject.fields
    try:
        return _quietly(each, subject)
    except AlkitError:
        if not fields.asked or fields.fits is not None:
            raise
    for form in FORMS:
        fields.form = form
        if not _crashes(checks_for(subject.kind)[0], subject):
            fields.fits = True
            break
    else:
        fields.form, fields.fits = FORMS[0], False
    return _quietly(each, subject)


def _crashes(each: Check, subject: Subject) -> bool:
    try:
        _quietly(each, subject)
    except AlkitError as error:
        return not isinstance(error.__cause__ or error, AlkitError)
    return False


def _quietly(each: Check, subject: Subject) -> None:
    # The awkward inputs are ours, so warnings about them would tell the author nothing.
    with _generators.restored(), warnings.catch_warnings(action="ignore"):
        each(subject)
