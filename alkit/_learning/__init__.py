"""The round engine, with `Learner` and `Classifier` as its public faces."""
