"""Numerical parts that the built-in plugins share. None of this is public."""
