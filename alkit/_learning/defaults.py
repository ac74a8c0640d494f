"""The default specs, apart from the code that trains, so that `alkit init` need not import it."""

DEFAULT_MODEL = "fusion"
DEFAULT_STRATEGY = "auto"
