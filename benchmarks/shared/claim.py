"""A claim's folder, and the command line of its script.

This imports nothing heavy, since a script that measures its children's memory must stay small.
"""

import json
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

FIGURES = Path(__file__).resolve().parents[2] / "docs" / "evidence"


class Claim:
    """`results` is committed. `raw` lets a run resume, and git ignores it."""

    def __init__(self, script: str) -> None:
        self.folder = Path(script).resolve().parent
        self.results, self.raw = self.folder / "results", self.folder / "raw"

    def write(self, name: str, text: str) -> None:
        self.results.mkdir(exist_ok=True)
        (self.results / name).write_text(text, encoding="utf-8", newline="\n")

    def record(self, **figures: Any) -> None:
        """Keep figures beside the software and hardware that they came from."""
        from alkit.bench._environment import environment

        text = json.dumps(figures | environment(), indent=2) + "\n"
        self.write("figures.json", text)
        print(text)

    def record_part(self, name: str, **figures: Any) -> None:
        """Replace one part of the figures, which then names its own software and hardware."""
        from alkit.bench._environment import environment

        part = {name: figures | environment()}
        self.write("figures.json", json.dumps(self.figures() | part, indent=2) + "\n")
        print(json.dumps(part, indent=2))

    def figures(self) -> Any:
        return json.loads((self.results / "figures.json").read_text("utf-8"))

    def publish(self, tables: Mapping[str, str]) -> None:
        for name, text in tables.items():
            self.write(f"{name}.md", text)
            print(f"{name}\n{text}")

    def main(
        self,
        parser: ArgumentParser,
        measure: Callable[[Namespace], None],
        tables: Callable[[], Mapping[str, str]],
    ) -> None:
        """Measure, then derive the tables from what was stored, and from nothing else."""
        parser.add_argument(
            "--tables", action="store_true", help="only rewrite the tables from the stored results"
        )
        options = parser.parse_args()
        if not options.tables:
            measure(options)
        self.publish(tables())


def parser_for(docstring: str | None) -> ArgumentParser:
    return ArgumentParser(description=docstring, formatter_class=RawDescriptionHelpFormatter)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown, for the manual to include."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
