"""Finding plugins, building them from specs, and checking what they need."""
