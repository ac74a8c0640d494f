"""One chat server, through the `openai` package. No message from here holds the key."""

import ipaddress
import json
import os
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from alkit import AlkitError

# Statuses and words with which servers turn down one text, and would take the next.
_ABOUT_THE_REQUEST = (400, 413, 422)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too long", re.IGNORECASE)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|invalid_prompt|(bio|cyber)_policy|policy_violation",
    re.IGNORECASE,
)
# Codes for a limit that waiting does not lift.
_UNPAID = re.compile(r"insufficient_quota|(spend|usage)_limit|credit_balance|billing_")
_NO_KEY = "none"  # The package insists on one, and a server that needs none ignores it.
_QUOTED_CHARACTERS = 300


class Reply(NamedTuple):
    """`fault` says why the words give no label, whatever they are."""

    words: str = ""
    tokens: int = 0
    fault: str | None = None


class Server:
    """The package's default address, and its OPENAI_BASE_URL, are never used."""

    def __init__(self, url: str, key_variable: str, timeout: float, retries: int) -> None:
        host = _host_of(url)
        self._url, self._key_variable, self._key = url, key_variable, _key_in(key_variable)
        self._openai = openai = _package()
        # A redirect, or a proxy before this machine's own server, would send the texts elsewhere.
        transport = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not _is_local(host))
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or _NO_KEY,
            timeout=timeout,
            max_retries=retries,
            http_client=transport,
        )

    def ask(self, **request: Any) -> Reply:
        openai = self._openai
        try:
            return _reply_in(self._client.chat.completions.create(**request))
        except openai.APITimeoutError:
            problem = "did not reply in time. Try again, or raise the option timeout."
        except openai.APIConnectionError:
            problem = "cannot be reached. Check that it runs, and check the option url."
        except openai.APIStatusError as error:
            cause = f"{error.code} {error.type} {error.message}"  # The message may lack the code.
            if error.status_code in _ABOUT_THE_REQUEST:
                if error.status_code == 413 or _TOO_LONG.search(cause):
                    return Reply(fault="too long for the model")
                if _FILTERED.search(cause):
                    return Reply(fault="refused")
            problem = self._explained(error.status_code, error.body, cause)
        except (openai.APIError, json.JSONDecodeError, _NoCompletionError):
            problem = 'sent no chat completion. Check the option url, which usually ends in "/v1".'
        # Raised out here, so that it carries no request with its headers.
        raise AlkitError(f"the server at {self._url} {problem}")

    def _explained(self, status: int, body: object, cause: str) -> str:
        if status in (401, 403):  # Such a message often quotes a part of the key.
            wanted = "refused the key in" if self._key else "needs a key. Set"
            return f"(status {status}) {wanted} the environment variable {self._key_variable}."
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        said = " ".join((said.replace(self._key, "...") if self._key else said).split())
        if status == 402 or _UNPAID.search(cause):
            fix = "Add credit to the account, or raise its spending limit, and run this again."
        elif status == 429:
            fix = "Wait, or lower the option parallel, and run this again."
        elif status >= 500:
            fix = "Run this again once it works."
        elif option := re.search("max_tokens|temperature", said):
            fix = f"Give the option {option[0]}=None, which leaves it to the server."
        else:
            fix = 'Check the options model and url, which usually ends in "/v1".'
        return f"replied with status {status}: {said[:_QUOTED_CHARACTERS] or 'no reason'}\n{fix}"


class _NoCompletionError(Exception):
    pass


def _reply_in(completion: Any) -> Reply:
    """The package checks nothing that a server sends, so any part may be missing."""
    choices = getattr(completion, "choices", None)
    if not isinstance(choices, list):
        raise _NoCompletionError
    used = getattr(getattr(completion, "usage", None), "total_tokens", 0)
    choice = next(iter(choices), None)
    message, end = getattr(choice, "message", None), getattr(choice, "finish_reason", None)
    words = getattr(message, "content", None)
    words, fault = words if isinstance(words, str) else "", None
    if end == "content_filter" or getattr(message, "refusal", None):
        fault = "refused"
    elif end == "length":
        fault = "cut off at max_tokens"
    elif not words.strip():
        fault = "empty"
    return Reply(words, used if isinstance(used, int) else 0, fault)


def _host_of(url: str) -> str:
    """No message repeats the address, which may hold a secret."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if "@" in url or "?" in url or "#" in url:
        raise AlkitError(
            'the url of labeler "chat" must hold no user name, password or query. '
            "Put a key in the environment variable OPENAI_API_KEY."
        )
    if not (usable and parts.hostname and " " not in url):
        raise AlkitError(
            'the url of labeler "chat" must be a whole address, such as '
            "url='http://127.0.0.1:8000/v1'. There is no default."
        )
    return parts.hostname


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _key_in(variable: str) -> str:
    if not re.fullmatch("[A-Z_][A-Z0-9_]*", variable):
        raise AlkitError(
            "key_variable takes the name of an environment variable, in capitals, "
            "and not the key itself."
        )
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise AlkitError(f"{variable} holds a space or another character that no key has. Fix it.")
    return key


def _package() -> Any:
    try:
        import openai
    except ImportError:
        raise AlkitError(
            'labeler "chat" needs openai. In a clone of alkit, run: pip install ".[chat]"'
        ) from None
    return openai
