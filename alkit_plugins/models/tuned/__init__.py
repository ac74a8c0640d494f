"""The model `tuned`: `fusion`, joined by a tuned copy of its encoder."""
