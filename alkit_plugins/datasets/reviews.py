"""Systematic reviews from the SYNERGY collection, with their authors' decisions."""

from alkit_plugins.datasets.published import Published


class Review(Published):
    task = "screening"


class CohenAce(Review):
    name = "screen_cohen_ace"


class CohenAdhd(Review):
    name = "screen_cohen_adhd"


class Kitchenham(Review):
    name = "screen_kitchenham"


class Nagtegaal(Review):
    name = "screen_nagtegaal"
