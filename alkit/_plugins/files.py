"""Plugins in a plain Python file, given with --plugin."""

import linecache
import sys
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from alkit._contracts.errors import AlkitError, InputError, PluginError
from alkit._plugins.faults import located
from alkit._plugins.registry import FILE_MODULE_PREFIX, registry

# Path to source. Workers get these by value, since they may share no folder with the driver.
loaded: dict[str, str] = {}


def load_file(path: str) -> None:
    try:
        source = decode_source(Path(path).read_bytes())
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"cannot read the plugin file {path} ({error}).") from error
    _load_source(str(Path(path).resolve()), source)


def load_only(sources: dict[str, str]) -> None:
    """Have just these files' plugins. On a worker, an earlier run's could claim the same names."""
    earlier = {name for name in sys.modules if name.startswith(FILE_MODULE_PREFIX)}
    claims = registry().claims
    for key, owners in list(claims.items()):
        claims[key] = {owner: entry for owner, entry in owners.items() if owner not in earlier}
        if not claims[key]:
            del claims[key]
    loaded.clear()
    for path, source in sources.items():
        _load_source(path, source)


def _load_source(path: str, source: str) -> None:
    if loaded.get(path) == source:
        return
    module = ModuleType(f"{FILE_MODULE_PREFIX}{Path(path).stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.append(folder)  # Last, so that a neighbour cannot hide an installed package.
    try:
        exec(compile(source, path, "exec"), module.__dict__)
        if hasattr(module, "alkit_register"):
            registry().run_hook(module, module.__name__)
    except AlkitError as error:
        raise PluginError(f"in {Path(path).name}, {str(error).rstrip('.')}.") from error
    except Exception as error:
        cause = located(error, loaded)
        raise PluginError(f"the plugin file failed: {cause}. Fix it.") from error
    loaded[path] = source
