"""Version 3: machine labels, apart from people's answers so that none can be taken for one."""

SCHEMA = """
    -- origin: JSON on what made its labels, so that another's are not mixed with them.
    CREATE TABLE labelers (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        tokens INTEGER NOT NULL DEFAULT 0,
        origin TEXT NOT NULL
    );

    -- An answer has the id that a person's would. NULL: the labeler was asked, and gave no label.
    CREATE TABLE machine_labels (
        labeler INTEGER NOT NULL,
        text_id INTEGER NOT NULL,
        answer INTEGER,
        tries INTEGER NOT NULL DEFAULT 1,
        PRIMARY KEY (labeler, text_id)
    ) WITHOUT ROWID;

    -- Texts that were picked for their machine labels, or answered in sight of them.
    CREATE TABLE machine_checks (text_id INTEGER PRIMARY KEY);
"""
