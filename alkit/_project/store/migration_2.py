"""Version 2: answers have a source, names ignore case, and the audit is the lowest keys.

No label is counted again here. Version 1's events are marked so that they give what they gave.
"""

import sqlite3
import unicodedata
from collections import defaultdict

SCHEMA = """
    -- The source is decision, person or import. A class_id of 0 says that no class fits.
    ALTER TABLE events ADD COLUMN source TEXT NOT NULL DEFAULT 'person';
    -- Tells apart the browsers of people who gave no name.
    ALTER TABLE events ADD COLUMN seat TEXT NOT NULL DEFAULT '';
    -- Tells apart one annotator's votes, such as those for the copies of a text in a file.
    ALTER TABLE events ADD COLUMN vote INTEGER;
    -- Version 1 let some labels clear the votes before them.
    ALTER TABLE events ADD COLUMN overrules INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE leases ADD COLUMN seat TEXT NOT NULL DEFAULT '';
    -- An audit text that came back blank in a batch may be handed out again.
    ALTER TABLE leases ADD COLUMN lapsed INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE rounds ADD COLUMN untrained INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE classes ADD COLUMN description TEXT;
    -- The one that last came with a list of classes. The same list again undoes no edit.
    ALTER TABLE classes ADD COLUMN listed_description TEXT;

    -- The first spelling of each name.
    CREATE TABLE annotators (key TEXT PRIMARY KEY, name TEXT NOT NULL);
"""

# Version 1 stored returned batches as imports, so all of its labels count as people's.
SOURCES = """
    UPDATE events SET overrules = 1
    WHERE class_id IS NOT NULL AND (kind = 'settle' OR annotator = '');

    UPDATE events AS last SET source = 'decision' WHERE overrules
    AND id = (SELECT max(id) FROM standing WHERE text_id = last.text_id AND class_id IS NOT NULL)
    AND EXISTS (
        SELECT 1 FROM standing a JOIN standing b ON b.text_id = a.text_id
        WHERE a.text_id = last.text_id AND (
            a.kind = 'settle' OR
            a.id < b.id AND b.id < last.id AND b.annotator NOT IN ('', a.annotator)
            AND a.class_id != b.class_id
        )
    );
"""

# As many of the lowest keys as there were audit turns. No text stays retired.
AUDIT = """
    INSERT INTO settings SELECT 'audited_up_to', last_text_id FROM imports
    WHERE last_text_id < (
        SELECT min(id) FROM texts WHERE role = 'free' AND class_id IS NULL
        AND key < (SELECT max(key) FROM texts WHERE role = 'audit')
    ) ORDER BY last_text_id DESC LIMIT 1;

    CREATE TEMP TABLE counted AS SELECT id FROM texts ORDER BY key
    LIMIT (SELECT count(*) FROM texts WHERE role IN ('audit', 'retired'));
    UPDATE texts SET role = 'picked' WHERE role IN ('audit', 'retired');
    UPDATE texts SET role = 'audit' WHERE id IN counted;
    DROP TABLE counted;

    UPDATE leases SET suggestion = NULL, highlights = NULL
    WHERE text_id IN (SELECT id FROM texts WHERE role = 'audit');
    DELETE FROM queue;
    DELETE FROM suspects;
    UPDATE settings SET value = value + 1 WHERE name = 'revision';
"""


def unite_spellings(db: sqlite3.Connection) -> None:
    """Mira and mira become one person. Where both answered a text, both votes are kept."""
    spellings = defaultdict(list)
    for name, _ in db.execute(
        "SELECT annotator, min(id) FROM events WHERE annotator != '' GROUP BY 1 ORDER BY 2"
    ).fetchall():
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        spellings[key].append(name)
    for key, names in spellings.items():
        db.execute("INSERT INTO annotators VALUES (?, ?)", (key, names[0]))
        for vote, name in enumerate(names if len(names) > 1 else ()):
            db.execute("UPDATE events SET vote = ? WHERE annotator = ?", (vote, name))
            for table in ("events", "answers", "texts", "leases"):
                sql = f"UPDATE OR REPLACE {table} SET annotator = ? WHERE annotator = ?"
                db.execute(sql, (names[0], name))
