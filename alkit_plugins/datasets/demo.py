"""Sample data that needs no download."""

from pathlib import Path

from alkit import Dataset
from alkit_plugins.datasets.files import File
from alkit_plugins.datasets.source import Source


class Demo(Source):
    """Synthetic delivery orders in English and Hinglish, model-written and model-labelled.

    They show how alkit works. No published figure comes from them.
    """

    def read(self) -> Dataset:
        return File(str(Path(__file__).with_name("demo.tsv"))).read()
