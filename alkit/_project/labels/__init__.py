"""Who said what, and which label stands."""
