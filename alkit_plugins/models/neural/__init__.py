"""Models that train a torch network."""
