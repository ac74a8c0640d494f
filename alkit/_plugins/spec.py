"""Specs such as `dbal(passes=20)`: a plugin's name and its constructor's options."""

import ast
import inspect
import json
import re
import typing
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from alkit._contracts.errors import InputError, suggest

NAME = r"[A-Za-z_][\w.-]*"
_SPEC = re.compile(rf"\s*({NAME})\s*(\(.*\))?\s*", re.DOTALL)
_SECRET = re.compile(r"(?<=://)[^'\"\s]*(?=@)|(?<=key=)['\"]?[^'\"\s,)]+['\"]?")
_EXAMPLE = "Write a name, or a name and options, such as egl(scope='head', squared=False)."


@dataclass(frozen=True)
class Spec:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    kind: str = field(default="", compare=False, repr=False)  # Known once it is completed.

    @classmethod
    def parse(cls, text: str) -> "Spec":
        """Options are read as literals; nothing is evaluated."""
        match = _SPEC.fullmatch(text)
        try:
            call = ast.parse(f"f{match[2] or '()'}", mode="eval").body if match else None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            call = None
        if not (match and isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise InputError(f"cannot read the spec {_masked(text)}. {_EXAMPLE}")
        options = {}
        for keyword in call.keywords:
            if keyword.arg in options:
                raise InputError(f"{_masked(text)} gives {keyword.arg} twice. Keep one.")
            if keyword.arg is not None:
                options[keyword.arg] = _literal(keyword.value, keyword.arg, text)
        if call.args or len(options) < len(call.keywords):
            raise InputError(f"every option in {_masked(text)} needs a name. {_EXAMPLE}")
        return cls(match[1], options)

    def __str__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{self.name}({options})" if options else self.name

    def is_literal(self) -> bool:
        """Whether it can be written down. Options that are given in Python may be any objects."""
        return all(map(_is_literal, self.options.values()))

    def completed(self, kind: str, factory: Callable[..., Any]) -> "Spec":
        """This spec checked against the constructor, with its defaults filled in."""
        what = f'{kind} "{self.name}"'
        declared = parameters(factory)
        takes_any = any(p.kind is p.VAR_KEYWORD for p in _signature(factory))
        for name in self.options:
            if name not in declared and not takes_any:
                hint = suggest(name, declared) if declared else "It takes none."
                raise InputError(f'{what} has no option "{name}". {hint}')
        hints, options = _annotations(factory), {}
        for name, parameter in declared.items():
            if name in self.options:
                options[name] = _checked(self.options[name], hints.get(name), name, what)
            elif parameter.default is parameter.empty:
                raise InputError(f"{what} needs the option {name}: {self.name}({name}=...).")
            elif _is_literal(parameter.default):
                options[name] = parameter.default
        extra = {name: value for name, value in self.options.items() if name not in declared}
        return replace(self, options=options | extra, kind=kind)


def with_options(spec: str, options: dict[str, Any] | None) -> str:
    parsed = Spec.parse(spec)
    return str(replace(parsed, options=parsed.options | options)) if options else spec


def parameters(factory: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {p.name: p for p in _signature(factory) if p.kind in named}


@lru_cache(maxsize=256)  # For a class with no constructor, each look copies `sys.modules`.
def _signature(factory: Callable[..., Any]) -> tuple[inspect.Parameter, ...]:
    return tuple(inspect.signature(factory).parameters.values())


def _masked(text: str) -> str:
    """A spec that cannot be read, without any password or key that was typed into it."""
    return repr(_SECRET.sub("...", text))


def _literal(node: ast.expr, name: str, text: str) -> Any:
    try:
        value = ast.literal_eval(node)
        json.dumps(value, allow_nan=False)
    except (ValueError, TypeError, RecursionError):
        raise InputError(
            f"{name} in {_masked(text)} must be a number, a quoted string, a list, "
            "True, False or None."
        ) from None
    return value


def _is_literal(value: object) -> bool:
    if not isinstance(value, str | bytes | int | float | list | tuple | set | dict | None):
        return False
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (ValueError, SyntaxError):
        return False


def _annotations(factory: Callable[..., Any]) -> dict[str, Any]:
    target = factory.__init__ if inspect.isclass(factory) else factory
    try:
        return typing.get_type_hints(target, include_extras=True)
    except (NameError, TypeError):  # Names that exist only for a type checker.
        return {}


def _checked(value: Any, annotation: Any, name: str, what: str) -> Any:
    if annotation is None:
        return value
    from pydantic import PydanticUserError, TypeAdapter, ValidationError

    try:
        adapter = TypeAdapter(annotation)
        if not _is_literal(value) or isinstance(value, bytes | set):
            return adapter.validate_python(value, strict=True)
        # Strict JSON rules: a list may stand for a tuple and 1 for 1.0, but never "1" for 1.
        checked = adapter.validate_json(json.dumps(value), strict=True)
    except PydanticUserError:  # A type that cannot be checked.
        return value
    except ValidationError as error:
        wish = error.errors()[0]["msg"].replace("Input", "It").replace("array", "list")
        raise InputError(f"{what} cannot take {name}={value!r}. {wish}.") from None
    return checked if _is_literal(checked) else value
