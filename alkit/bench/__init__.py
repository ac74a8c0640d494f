"""Compare strategies and models on labelled data."""

from alkit.bench._report import Results, report
from alkit.bench._round import Round
from alkit.bench._runner import run

__all__ = ["Results", "Round", "report", "run"]
