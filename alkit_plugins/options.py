"""Ranges for the built-in plugins' options, which specs are checked against, and fixed names."""

from typing import Annotated

from annotated_types import Ge, Gt, Le, Lt, MinLen

Count = Annotated[int, Ge(1)]
Positive = Annotated[float, Gt(0)]
NonNegative = Annotated[float, Ge(0)]
Share = Annotated[float, Ge(0), Le(1)]
Dropout = Annotated[float, Ge(0), Lt(1)]
Layers = Annotated[tuple[int, ...], MinLen(1)]
MaxLength = Annotated[int, Ge(4)]

RELEVANT, IRRELEVANT = "relevant", "irrelevant"  # The classes of the task "screening".
