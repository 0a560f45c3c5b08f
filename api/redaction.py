"""Replace secrets with `[redacted:KIND]` before anything is written."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from .secret_assignments import assigned_secrets
from .secret_formats import FORMATS, Format
from .secret_names import is_placeholder, is_secret_literal, secret_kind

_FORMAT_BY_HINT = [(hint, form) for form in FORMATS for hint in form.hints.split()]
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
_MAX_PASSES = 4


def redact(text: str) -> tuple[str, list[str]]:
    """The text without its secrets, and the kinds that were found, each once and sorted."""
    kinds: set[str] = set()
    return _redact_text(text, kinds), sorted(kinds)


def redact_json(value: Any) -> tuple[Any, list[str]]:
    """`redact` through a JSON value: its strings, its keys, and what is under a key that names a secret."""
    kinds: set[str] = set()
    return _redact_value(value, None, kinds), sorted(kinds)


def names_secret(key: str) -> bool:
    """Whether a key such as `password` or `apiKey` says that its value is a secret."""
    return secret_kind(key) not in (None, "credential")


def _redact_text(text: str, kinds: set[str]) -> str:
    # Taking one secret out can uncover another that touched it. The bound keeps the time linear.
    for _ in range(_MAX_PASSES):
        before, text = text, _redact_once(text, kinds)
        if text == before:
            break
    return text


def _redact_once(text: str, kinds: set[str]) -> str:
    lowered = text.lower()
    for form in dict.fromkeys([form for hint, form in _FORMAT_BY_HINT if hint in lowered]):
        text = _replace(text, _formatted_secrets(text, form), kinds)
    if any(hint in lowered for hint in _NAME_HINTS):
        text = _replace(text, assigned_secrets(text), kinds)
    return text


def _formatted_secrets(text: str, form: Format) -> Iterator[tuple[int, int, str]]:
    for match in re.finditer(form.pattern, text, re.ASCII):
        if match["secret"] and not is_placeholder(match["secret"]):
            yield *match.span("secret"), form.kind


def _replace(text: str, secrets: Iterable[tuple[int, int, str]], kinds: set[str]) -> str:
    parts, done = [], 0
    for start, end, kind in secrets:
        parts += text[done:start], _mark(kind, kinds)
        done = end
    return "".join([*parts, text[done:]])


def _mark(kind: str, kinds: set[str]) -> str:
    kinds.add(kind)
    return f"[redacted:{kind}]"


def _redact_value(value: Any, kind: str | None, kinds: set[str]) -> Any:
    """`kind` is the secret that the nearest such key above this value names."""
    if isinstance(value, dict):
        return _redact_object(value, kind, kinds)
    if isinstance(value, list | tuple):
        return [_redact_value(item, kind, kinds) for item in value]
    if isinstance(value, str):
        value = _redact_text(value, kinds)
        return _mark(kind, kinds) if kind and is_secret_literal(kind, value) else value
    # A number of a few digits is a setting or a count; a longer one is a PIN.
    is_pin = kind in ("password", "secret") and isinstance(value, int) and value >= 1000
    return _mark(kind, kinds) if kind and is_pin else value


def _redact_object(value: dict[Any, Any], kind: str | None, kinds: set[str]) -> dict[Any, Any]:
    result = {}
    for position, (key, item) in enumerate(value.items(), 1):
        name = _redact_value(key, None, kinds)
        # Two keys may differ only in their secrets, and neither's value may be lost.
        while name != key and (name in result or name in value):
            name = f"{name} ({position})"
        result[name] = _redact_value(item, secret_kind(str(name)) or kind, kinds)
    return result
