"""Version 3: the order in which texts were read, and what screening keeps of its records."""

SCHEMA = """
    -- Texts that were first answered, skipped or passed over in their turn, and not looked up.
    -- The holder, the turn and the revision are those of the lease.
    CREATE TABLE readings (
        text_id INTEGER PRIMARY KEY,
        annotator TEXT NOT NULL,
        seat TEXT NOT NULL,
        batch INTEGER NOT NULL,
        turn INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        passed INTEGER NOT NULL
    );
    CREATE INDEX readings_by_holder ON readings (annotator, seat, batch, turn);
    CREATE INDEX readings_passed ON readings (text_id) WHERE passed;

    -- One row for each item of a screening project. The doi and the title are normalised.
    CREATE TABLE citations (
        item_id INTEGER PRIMARY KEY,
        doi TEXT NOT NULL,
        title TEXT NOT NULL,
        year TEXT NOT NULL,
        authors TEXT NOT NULL,
        fingerprint INTEGER NOT NULL,
        source INTEGER NOT NULL,
        parted INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX citations_by_doi ON citations (doi) WHERE doi != '';
    CREATE INDEX citations_by_title ON citations (title);
    CREATE INDEX citations_by_fingerprint ON citations (fingerprint);
    CREATE INDEX citations_parted ON citations (item_id) WHERE parted;

    CREATE TABLE notes (
        text_id INTEGER NOT NULL,
        annotator TEXT NOT NULL,
        note TEXT NOT NULL,
        PRIMARY KEY (text_id, annotator)
    );
"""
