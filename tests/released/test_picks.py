import json
from pathlib import Path

import pytest

from alkit._plugins.former import restored
from tests.released.picks import STEADIER, picks

PINNED = json.loads(Path(__file__).with_name("picks.json").read_text())


@pytest.mark.parametrize("strategy", PINNED)
def test_the_same_seeds_give_version_1s_picks(strategy):
    """With each option that came later at its former value, as in a stored spec."""
    assert picks(restored("strategy", STEADIER.get(strategy, strategy))) == PINNED[strategy]
