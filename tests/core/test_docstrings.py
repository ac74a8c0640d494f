"""Every public name documents its arguments, its result and its errors."""

import inspect
import re

import pytest

import alkit
from alkit._plugins.registry import Registrar

# All others must say what they raise. A protocol's methods are the plugin author's to write.
RAISE_NOTHING = {
    "cache_folder",
    "chosen_hardware",
    "progress",
    "Project.close",
    "Snapshot.interval",
    "Snapshot.agreement",
}


def public():
    for module in (alkit, alkit.bench, alkit.testing):
        for name in module.__all__:
            yield getattr(module, name)
    yield Registrar


CLASSES = [thing for thing in public() if inspect.isclass(thing)]
FUNCTIONS = [(None, thing) for thing in public() if inspect.isfunction(thing)] + [
    (cls, getattr(cls, name))
    for cls in CLASSES
    for name in vars(cls)
    if not re.fullmatch(r"_.*|set_\w+_request", name)  # scikit-learn adds the second kind.
    and inspect.isroutine(vars(cls)[name])
    and callable(getattr(cls, name))
]


def listed(thing, heading):
    section = re.search(rf"^{heading}:\n((?:    .*\n?)+)", inspect.getdoc(thing), re.MULTILINE)
    return re.findall(r"^    \**(\w+): \S", section[1], re.MULTILINE) if section else []


def arguments(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


@pytest.mark.parametrize(
    ("owner", "function"), FUNCTIONS, ids=[function.__qualname__ for _, function in FUNCTIONS]
)
def test_a_function_documents_its_arguments_result_and_errors(owner, function):
    assert listed(function, "Args") == arguments(function)
    if inspect.signature(function).return_annotation not in (None, object):
        assert re.search(r"\AReturns |^Returns:$", inspect.getdoc(function), re.MULTILINE)
    if not (function.__qualname__ in RAISE_NOTHING or getattr(owner, "_is_protocol", False)):
        assert listed(function, "Raises") or (owner is alkit.Outputs and listed(owner, "Raises"))


@pytest.mark.parametrize("cls", CLASSES)
def test_a_class_documents_its_arguments_and_attributes(cls):
    assert cls.__doc__
    assert all(each.__doc__ for each in vars(cls).values() if isinstance(each, property))
    fields = [name for name in getattr(cls, "__match_args__", ()) if not name.startswith("_")]
    assert set(fields or getattr(cls, "__dataclass_fields__", ())) <= set(listed(cls, "Attributes"))
    handed_out = cls in (alkit.Outputs, alkit.Pool, Registrar)
    if "__init__" in vars(cls) and not (handed_out or hasattr(cls, "__match_args__")):
        takes = [] if getattr(cls, "_is_protocol", False) else arguments(cls)
        assert listed(cls, "Args") == takes


@pytest.mark.parametrize(
    "thing", [alkit.Learner, alkit.Classifier, alkit.register, alkit.bench.run]
)
def test_a_main_name_has_an_example(thing):
    [example] = re.findall(r"```python\n(.*?)```", inspect.getdoc(thing), re.DOTALL)
    assert compile(example, "example", "exec").co_names
