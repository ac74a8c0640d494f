"""The tweets of a Twitter archive, once they are saved as JSON."""

from dataclasses import replace
from html import unescape

from alkit._io.table import Table, Values, Wanted


def read(table: Table, _: Wanted) -> Table | None:
    tweets = [row.get("tweet") for row in table.sample]
    if not tweets or not all(isinstance(tweet, dict) and "full_text" in tweet for tweet in tweets):
        return None
    flat = table.converted("a Twitter archive's JSON", _rows)
    return replace(flat, text=("full_text",), guess_label=False)


def _rows(row: Values) -> list[Values]:
    tweet = row.pop("tweet")
    return [tweet | {"full_text": unescape(tweet["full_text"])} | row]
