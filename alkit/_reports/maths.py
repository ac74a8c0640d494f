"""The `$...$` in display names: a small part of LaTeX that always compiles and can run nothing."""

import re
from collections.abc import Collection, Iterable

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_SIGNS = "ell infty times cdot pm le ge approx to nabla"
COMMANDS = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩℓ∞×·±≤≥≈→∇",
        f"{_GREEK} {_SIGNS}".split(),
        strict=True,
    )
)
_SYMBOLS = {command: symbol for symbol, command in COMMANDS.items()}
_SYMBOLS |= {"leq": "≤", "geq": "≥", "varepsilon": "ε", "varphi": "φ"}

_ATOM = rf"(?:[A-Za-z0-9=+\-*/<>()\[\]|.,:]|\\(?:{'|'.join(_SYMBOLS)})(?![A-Za-z]))"
_UNIT = rf"(?:{_ATOM}|\{{(?:{_ATOM}| )+\}})"
_TERM = rf"{_UNIT}(?:_{_UNIT}(?:\^{_UNIT})?|\^{_UNIT}(?:_{_UNIT})?)?"
# As in Pandoc, no space lies just inside the signs and no digit follows, so prices stay text.
_FORMULA = re.compile(rf"\${_TERM}(?: ?{_TERM})*\$(?!\d)")


def formulas_in(names: Iterable[str]) -> set[str]:
    return {formula for name in names for formula in _FORMULA.findall(name)}


def pieces(text: str, formulas: Collection[str]) -> list[str]:
    """Text at the even places, and at the odd ones each of these formulas that it holds."""
    return re.split(f"({'|'.join(map(re.escape, formulas))})", text) if formulas else [text]


def readable(text: str, formulas: Collection[str]) -> str:
    """For all but LaTeX: each formula in Unicode, without its dollar signs."""
    parts = pieces(text, formulas)
    parts[1::2] = [re.sub(r"\\([A-Za-z]+)", lambda m: _SYMBOLS[m[1]], f[1:-1]) for f in parts[1::2]]
    return "".join(parts)
