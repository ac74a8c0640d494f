"""Runs suites, and keeps each one's rounds as one CSV.

The columns are those of `rounds.csv`, and `setup`. On a cell's first row, that holds the cell's
header: its key, all that the key covers, and the software and hardware. Picks are not kept.
"""

import json
from argparse import ArgumentParser
from pathlib import Path

import pandas as pd

import alkit
from alkit.bench._results import read_folder
from alkit.bench._suite import SuiteSource
from benchmarks.shared.claim import Claim, parser_for


def suite_parser(docstring: str | None, suites: list[str] | None = None) -> ArgumentParser:
    parser = parser_for(docstring)
    parser.add_argument("--workers", type=int, default=1)
    if suites:
        parser.add_argument("--suites", nargs="+", choices=suites, default=suites)
    return parser


def run_suite(suite: SuiteSource, folder: Path, workers: int) -> pd.DataFrame:
    alkit.bench.run(suite, out=folder, workers=workers)
    return rounds_in(folder)


def rounds_in(folder: Path) -> pd.DataFrame:
    """Of a finished suite. A table from only some of its cells would mislead."""
    results = read_folder(folder)
    if faults := results.failures | dict.fromkeys(results.unfinished, "unfinished"):
        raise SystemExit("\n".join(f"{cell}: {why}" for cell, why in faults.items()))
    rounds = pd.DataFrame(results.rows)
    firsts = ~rounds.duplicated(["dataset", "model", "strategy", "seed", *results.setting_columns])
    rounds.loc[firsts, "setup"] = [json.dumps(header) for header in results.headers]
    return rounds


def keep(claim: Claim, rows: pd.DataFrame, name: str = "rounds") -> None:
    claim.write(f"{name}.csv", rows.to_csv(index=False, lineterminator="\n"))


def kept(claim: Claim, name: str = "rounds") -> pd.DataFrame:
    return pd.read_csv(claim.results / f"{name}.csv")


def by(rounds: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The rounds of each data set, model or strategy, by its spec, in the suite's order."""
    return dict(list(rounds.groupby(column, sort=False)))


def by_name(rounds: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The same without options, where no two specs differ in those alone."""
    return {name_of(spec): part for spec, part in by(rounds, column).items()}


def curves(rounds: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One method on one data set: a row for each seed, and a column for each number of labels."""
    return rounds.pivot(index="seed", columns="labels", values=metric)


def name_of(spec: str) -> str:
    return spec.partition("(")[0]
