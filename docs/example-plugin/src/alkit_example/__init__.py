"""alkit imports this module whenever it looks for plugins, so it names them and loads nothing."""

import alkit


@alkit.hookimpl
def alkit_register(registry):
    registry.add("strategy", "soft_margin", "alkit_example.soft_margin:SoftMargin")
    registry.add("model", "naive_bayes", "alkit_example.naive_bayes:NaiveBayes")
