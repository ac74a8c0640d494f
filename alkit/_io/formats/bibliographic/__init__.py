"""Records from literature databases and reference managers."""
