import json

import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or a list of JSON lines under a name, and give the path."""

    def save(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
