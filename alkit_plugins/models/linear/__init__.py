"""Models with one layer of weights, on features that training leaves alone."""
