"""Version 3: items have the user's own ids, and their texts can change."""

SCHEMA = """
    -- In one spelling, so that 7, "7" and 7.0 are one id. The fields hold it as it was given.
    ALTER TABLE items ADD COLUMN own_id TEXT;
    CREATE UNIQUE INDEX items_by_own_id ON items (own_id) WHERE own_id IS NOT NULL;

    -- What an item said before each change. A text that no item holds has the role retired.
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY,
        item_id INTEGER NOT NULL,
        text_id INTEGER NOT NULL,
        text TEXT NOT NULL
    );
    CREATE INDEX versions_by_item ON versions (item_id);
    CREATE INDEX versions_by_text ON versions (text_id);

    -- Its label was given to an earlier version. This follows from the events.
    ALTER TABLE texts ADD COLUMN carried INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX texts_carried ON texts (role, key) WHERE carried;

    -- The item that was shown, if its text has changed since.
    ALTER TABLE leases ADD COLUMN changed_item INTEGER;

    ALTER TABLE queue ADD COLUMN confidence REAL;
    ALTER TABLE leases ADD COLUMN confidence REAL;
"""
