"""The guide's examples run, and print what it shows. The records are model-written."""

import re
import shlex
from pathlib import Path

from alkit._io import write
from tests.samples import review

GUIDE = Path(__file__).parents[2] / "docs" / "guides" / "screening.md"
WALKS = {
    "title": "Evening walks and sleep in shift workers",
    "abstract": "Shift workers who walked after supper fell asleep sooner, and had less insomnia.",
    "authors": "Ames, A.; Bell, B.",
    "year": "2019",
}


def write_searches():
    records = review(600, 60)
    write("pubmed.ris", [WALKS | {"doi": "10.5555/walks"}, *records[:350]])
    rows = [WALKS | {"title": WALKS["title"].upper(), "doi": ""}, *records[310:]]
    write("scopus.csv", [{k.title(): v for k, v in row.items()} | {"EID": "2"} for row in rows])
    write("known.ris", review(2, 2, seed=1))


def test_the_guide_shows_what_its_examples_print(run):
    write_searches()
    scope = {"input": lambda text: "relevant" if "sleep" in text else "irrelevant"}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(block, scope)
        for example in block.split("$ alkit ")[1:] if language == "console" else ():
            command, *shown = example.splitlines()
            printed = iter(run(*shlex.split(command)).splitlines())
            if command.startswith(("status", "report")):  # These figures move with the ranking.
                shown, printed = map(unnumbered, shown), map(unnumbered, printed)
            assert [line for line in shown if line != "..." and line not in printed] == []


def unnumbered(line):
    return re.sub(r" *\d[\d.,e-]*", "0", line)
