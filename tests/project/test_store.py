"""The store's rules, checked on the source."""

import re
from pathlib import Path

import alkit

PACKAGE = Path(alkit.__file__).parent
STORE = PACKAGE / "_project" / "store"


def test_no_sql_is_outside_the_store():
    sql = re.compile(r"\bSELECT\b|\bPRAGMA\b|\.execute(many)?\(")
    outside = [path for path in PACKAGE.rglob("*.py") if STORE not in path.parents]
    assert [path.name for path in outside if sql.search(path.read_text("utf-8"))] == []


def test_each_table_is_written_only_by_the_module_of_its_name(project):
    writes = re.compile(r"\b(?:INTO|(?<!DO )UPDATE|DELETE FROM) (\w+)")
    owners = [path for path in STORE.glob("*.py") if not path.stem.startswith("migrat")]
    found = {(table, p.stem) for p in owners for table in writes.findall(p.read_text("utf-8"))}
    with project.store.read() as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    assert found == {(table, table) for (table,) in tables}
