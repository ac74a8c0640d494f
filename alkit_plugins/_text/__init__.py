"""Words, n-grams, sentences and tokens. Nothing here imports torch."""
