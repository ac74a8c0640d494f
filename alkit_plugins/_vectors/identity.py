"""What tells one encoder plugin from another, read from its code and from what it holds."""

import hashlib
import inspect
import pickle
import secrets
import sys
from contextlib import suppress
from types import SimpleNamespace
from typing import Any


def identity(encoder: Any) -> tuple[str, ...]:
    """The same in two processes only for the same class, spec, version, code and contents."""
    own, spec = type(encoder), getattr(encoder, "alkit_spec", None)
    named = own.__module__, own.__qualname__, str(spec), str(getattr(encoder, "version", None))
    if (key := getattr(encoder, "cache_key", None)) is not None:
        return *named, str(key)
    return *named, _source(encoder), _contents(encoder) or ("" if spec else secrets.token_hex())


def _source(encoder: Any) -> str:
    for part in (type(encoder), encoder.encode):  # A notebook keeps only functions' source.
        with suppress(OSError, TypeError, SyntaxError):
            return inspect.getsource(part)
    return ""


def _contents(encoder: Any) -> str | None:
    """None if it holds something that cannot be read, such as a connection."""
    digest = hashlib.sha256()
    try:
        state = encoder if _is_network(encoder) else encoder.__getstate__()
        _Reader(SimpleNamespace(write=digest.update), protocol=5).dump(state)
    except Exception:  # An object may refuse in any way.
        return None
    return digest.hexdigest()


class _Reader(pickle.Pickler):
    """Feeds a digest, and nothing is kept. Torch's own pickles would hold memory addresses."""

    def persistent_id(self, part: Any) -> object:
        if _is_network(part):
            length = getattr(part, "max_seq_length", None)
            return repr(part), repr(length), list(part.state_dict().items())
        if (torch := sys.modules.get("torch")) and isinstance(part, torch.Tensor):
            values = part.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy()
            return str(part.dtype), tuple(part.shape), hashlib.sha256(values).digest()
        return None


def _is_network(part: object) -> bool:
    return (torch := sys.modules.get("torch")) is not None and isinstance(part, torch.nn.Module)
