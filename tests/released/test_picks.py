import json
from pathlib import Path

import pytest

from tests.released.picks import picks

PINNED = json.loads(Path(__file__).with_name("picks.json").read_text())


@pytest.mark.parametrize("strategy", PINNED)
def test_the_same_seeds_give_version_1s_picks(strategy):
    assert picks(strategy) == PINNED[strategy]
