"""Lists all that a user's program can depend on. To pin an addition:

python -m tests.released.surface > tests/released/surface.txt
"""

import dataclasses
import inspect
import re

import click

import alkit
from alkit._frontends.cli import bench, main
from alkit._plugins.registry import KINDS, Registrar, registry
from alkit._plugins.spec import parameters
from alkit.bench._suite import Suite
from alkit.testing._runner import checks_for

PROTOCOL_METHODS = {"__enter__", "__exit__", "__len__", "__iter__", "__getitem__"}
# alkit makes these and hands them out, so their constructors are free to change.
HANDED_OUT = {"Pool", "Outputs", "Round", "Results", "Item", "Registrar"}


def signature(function):
    """Without annotations, which no caller depends on."""
    full = inspect.signature(function)
    plain = [p.replace(annotation=p.empty) for p in full.parameters.values() if p.name != "self"]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(plain)))


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("alkit")]
    own = {key: value for base in reversed(ours) for key, value in vars(base).items()}
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    attributes = {field.name for field in fields} | set(getattr(cls, "_fields", ()))
    for base in ours:
        documented = inspect.cleandoc(base.__doc__ or "").partition("Attributes:")[2]
        attributes |= set(re.findall(r"^    (\w+):", documented, re.MULTILINE))
    for key in sorted({*own, *attributes}):
        if re.fullmatch(r"_.*|set_\w+_request", key) and key not in PROTOCOL_METHODS:
            continue  # scikit-learn adds the second kind.
        is_method = key not in attributes and callable(getattr(cls, key))
        yield f"{name}.{key}{signature(getattr(cls, key)) if is_method else ''}"


def described(name, thing):
    if inspect.ismodule(thing):
        for key in thing.__all__:
            yield from described(f"{name}.{key}", getattr(thing, key))
    elif inspect.isclass(thing):
        is_made = inspect.isfunction(thing.__init__) and not getattr(thing, "_is_protocol", False)
        yield name + (signature(thing) if is_made and thing.__name__ not in HANDED_OUT else "")
        yield from members(name, thing)
    else:
        yield name + (signature(thing) if inspect.isfunction(thing) else "")


def commands(name, command):
    def spelt(parameter):
        if isinstance(parameter, click.Argument):
            word = parameter.name.upper() + "..." * (parameter.nargs < 0)
        else:
            word = "/".join(parameter.opts) + ("" if parameter.is_flag else "=")
        return word if parameter.required else f"[{word}]"

    yield " ".join(["$", name, *map(spelt, command.params)])
    for word, each in sorted(getattr(command, "commands", {}).items()):
        yield from commands(f"{name} {word}", each)


def plugins():
    for kind in KINDS:
        for name in alkit.available(kind):
            options = parameters(registry().factory(kind, name)).values()
            spelt = [o.name if o.default is o.empty else f"{o.name}={o.default!r}" for o in options]
            yield f"{kind} {name}({', '.join(spelt)})"


def surface():
    yield from described("alkit", alkit)
    yield from described("registry", Registrar)
    yield from commands("alkit", main.main)
    yield from commands("alkit-bench", bench.main)
    yield from plugins()
    for name, field in Suite.model_fields.items():
        yield f"suite setting {name}" + ("" if field.is_required() else f" = {field.default!r}")
    for kind in ("strategy", "model", "explainer", "stopping", "metric", "encoder", "exporter"):
        yield f"{kind} checks: {' '.join(check.__name__ for check in checks_for(kind))}"


if __name__ == "__main__":
    print(*surface(), sep="\n")
