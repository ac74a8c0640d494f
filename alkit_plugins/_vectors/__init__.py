"""Vectors for texts and words: computing them, keeping them and searching among them."""
