"""Active learning for text."""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each loads on first use, so importing alkit is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
