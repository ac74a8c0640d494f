"""Version 3: where a text can have several classes, every class_id names a set of them."""

SCHEMA = """
    -- Both are masks in hexadecimal, whose bit n is the class n. A class that is not known is one
    -- that nobody was asked about. Merging classes can make a set equal to another.
    CREATE TABLE label_sets (
        id INTEGER PRIMARY KEY,
        present TEXT NOT NULL,
        known TEXT NOT NULL,
        merged_into INTEGER
    );
    CREATE UNIQUE INDEX label_sets_by_classes ON label_sets (known, present)
    WHERE merged_into IS NULL;

    -- The ids of the classes that a batch or a second look asks about, as JSON.
    ALTER TABLE leases ADD COLUMN asks TEXT;
    ALTER TABLE leases ADD COLUMN second_look INTEGER NOT NULL DEFAULT 0;
"""
