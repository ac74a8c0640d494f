from alkit.testing import parametrize_with_checks


@parametrize_with_checks("strategy", ["soft_margin", "soft_margin(temperature=0)"])
def test_strategy(plugin, check):
    check(plugin)


@parametrize_with_checks("model", ["naive_bayes"])
def test_model(plugin, check):
    check(plugin)
