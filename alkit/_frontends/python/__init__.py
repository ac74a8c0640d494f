"""A project as Python programs and notebooks see it."""
