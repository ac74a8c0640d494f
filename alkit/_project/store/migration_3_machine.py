"""Version 3: machine labels, apart from people's answers so that none can be taken for one."""

SCHEMA = """
    CREATE TABLE labelers (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        tokens INTEGER NOT NULL DEFAULT 0
    );

    -- The classes are a JSON list of ids, or NULL if the labeler was asked and gave no label.
    CREATE TABLE machine_labels (
        labeler INTEGER NOT NULL,
        text_id INTEGER NOT NULL,
        classes TEXT,
        PRIMARY KEY (labeler, text_id)
    ) WITHOUT ROWID;

    -- Texts that were picked for their machine labels.
    CREATE TABLE machine_checks (text_id INTEGER PRIMARY KEY);
"""
