"""What a plugin sees, and the plain values and errors that every layer shares."""
