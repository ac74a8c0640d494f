"""The schema, as a list that only grows: entry n takes a file from version n to n + 1.

A step is a function, or SQL whose statements end in a semicolon, which nothing else here may hold.
"""

import sqlite3
from collections.abc import Callable, Sequence
from itertools import chain

from alkit._project.store import (
    migration_2,
    migration_3_ids,
    migration_3_label_sets,
    migration_3_machine,
    migration_3_screening,
)

_VERSION_1 = """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

    -- A name is JSON, so that integers stay integers. A row that is merged_into another keeps an
    -- old name alive for files that still use it.
    CREATE TABLE classes (id INTEGER PRIMARY KEY, name TEXT, merged_into INTEGER);

    -- One row for each imported row. Copies share a text_id.
    CREATE TABLE items (
        id INTEGER PRIMARY KEY,
        text_id INTEGER NOT NULL,
        fingerprint INTEGER NOT NULL,
        text TEXT NOT NULL,
        fields TEXT
    );
    CREATE INDEX items_by_text ON items (text_id, fingerprint);

    -- One row for each distinct text. The key is a seeded hash, so its order is a random one.
    -- class_id, annotator and disputed follow from the events.
    CREATE TABLE texts (
        id INTEGER PRIMARY KEY,
        key BLOB NOT NULL UNIQUE,
        item_id INTEGER NOT NULL,
        role TEXT NOT NULL DEFAULT 'free',
        overlap INTEGER NOT NULL DEFAULT 0,
        class_id INTEGER,
        annotator TEXT,
        disputed INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX texts_by_role ON texts (role, class_id, key);
    CREATE INDEX texts_labeled ON texts (class_id) WHERE class_id IS NOT NULL;
    CREATE INDEX texts_overlapping ON texts (id) WHERE overlap;
    CREATE INDEX texts_disputed ON texts (id) WHERE disputed;

    CREATE TABLE imports (id INTEGER PRIMARY KEY, last_text_id INTEGER NOT NULL, digest BLOB);

    -- Append-only. The kinds are label, settle, import, skip and undo.
    CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        text_id INTEGER NOT NULL,
        annotator TEXT NOT NULL,
        kind TEXT NOT NULL,
        class_id INTEGER,
        undoes INTEGER,
        seconds REAL,
        at REAL NOT NULL
    );
    CREATE INDEX events_by_text ON events (text_id);
    CREATE INDEX events_by_annotator ON events (annotator, id) WHERE kind != 'import';
    CREATE VIEW standing AS SELECT * FROM events e WHERE kind != 'undo' AND NOT EXISTS (
        SELECT 1 FROM events u WHERE u.text_id = e.text_id AND u.undoes = e.id
    );

    -- Each annotator's own latest answer, which follows from the events. A skip has no class.
    CREATE TABLE answers (
        text_id INTEGER NOT NULL,
        annotator TEXT NOT NULL,
        class_id INTEGER,
        PRIMARY KEY (text_id, annotator)
    ) WITHOUT ROWID;
    CREATE INDEX answers_skipped ON answers (text_id) WHERE class_id IS NULL;

    CREATE TABLE queue (
        place INTEGER PRIMARY KEY,
        text_id INTEGER NOT NULL UNIQUE,
        suggestion INTEGER,
        highlights TEXT
    );

    CREATE TABLE leases (
        text_id INTEGER PRIMARY KEY,
        annotator TEXT NOT NULL,
        batch INTEGER NOT NULL,
        turn INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        expires REAL NOT NULL,
        suggestion INTEGER,
        highlights TEXT
    );

    CREATE TABLE rounds (
        id INTEGER PRIMARY KEY,
        revision INTEGER NOT NULL,
        trained_on TEXT NOT NULL,
        texts INTEGER NOT NULL,
        labels INTEGER NOT NULL,
        audit_size INTEGER NOT NULL,
        audit_correct INTEGER NOT NULL,
        at REAL NOT NULL,
        accuracy TEXT NOT NULL,
        predictions TEXT NOT NULL
    );

    CREATE TABLE suspects (
        text_id INTEGER PRIMARY KEY,
        class_id INTEGER NOT NULL,
        suggestion INTEGER NOT NULL,
        score REAL NOT NULL
    );
"""

MIGRATIONS: list[Sequence[str | Callable[[sqlite3.Connection], None]]] = [
    [_VERSION_1],
    [migration_2.SCHEMA, migration_2.SOURCES, migration_2.AUDIT, migration_2.unite_spellings],
    [
        migration_3_ids.SCHEMA,
        migration_3_screening.SCHEMA,
        migration_3_label_sets.SCHEMA,
        migration_3_machine.SCHEMA,
    ],
]


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the file up to date, inside the caller's transaction."""
    for step in chain(*MIGRATIONS[version(db) :]):
        if callable(step):
            step(db)
        else:
            for statement in step.split(";"):  # executescript would commit halfway.
                db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
