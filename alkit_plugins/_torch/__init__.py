"""Running and training torch networks: hardware, checkpoints, batches and gradients."""
