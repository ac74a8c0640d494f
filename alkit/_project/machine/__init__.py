"""Machine labels: getting them, handing them to training, and measuring their labelers."""
