from pathlib import Path

from tests.released.surface import surface


def test_the_public_surface_is_the_pinned_one():
    """A line may gain optional arguments, and lines may be added. Nothing else may change."""
    assert list(surface()) == Path(__file__).with_name("surface.txt").read_text().splitlines()
