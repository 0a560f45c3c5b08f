"""The limits on what comes in, and the checks that every interface shares."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, ValidationError

from ..ledger.appender import now_ms
from ..ledger.errors import Refused
from .redaction import redact

MAX_TEXT_BYTES = 2**20
MAX_NAME_CHARACTERS = 256
MAX_JSON_DEPTH = 64

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def check_text(value: object, name: str, *, blank: bool = False) -> str:
    if not isinstance(value, str):
        raise Refused(f"the {name} must be text, not {type(value).__name__}")
    try:
        if len(value) > MAX_TEXT_BYTES or len(value.encode()) > MAX_TEXT_BYTES:
            raise Refused(f"the {name} is over the limit of 1 MiB")
    except UnicodeEncodeError as error:
        raise Refused(f"the {name} is not valid Unicode at character {error.start + 1}") from error
    if not blank and not value.strip():
        raise Refused(f"the {name} is empty")
    return value


def check_name(value: object, name: str) -> str:
    """A short label on one line, such as an agent's name or a conversation's id."""
    text = check_text(value, name).strip()
    if len(text) > MAX_NAME_CHARACTERS or not text.isprintable():
        raise Refused(f"the {name} must be one line of at most {MAX_NAME_CHARACTERS} printable characters")
    return text


def check_json(value: Any, name: str) -> Any:
    """The value as JSON would give it back."""
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        if not (level := [v for v in level if isinstance(v, dict | list | tuple)]):
            break
        level = [item for v in level for item in (v.values() if isinstance(v, dict) else v)]
        if len(level) > MAX_TEXT_BYTES:
            raise Refused(f"the {name} is over the limit of 1 MiB")
    else:
        raise Refused(f"the {name} is nested more than {MAX_JSON_DEPTH} deep")
    if isinstance(value, str):
        return check_text(value, name, blank=True)
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise Refused(f"the {name} is not JSON: {error}") from error
    return json.loads(check_text(text, name))


def check_count(value: object, name: str, most: int = 100_000) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value <= most:
        raise Refused(f"the {name} must be a whole number from 0 to {most:,}, not {shown(value)}")
    return value


def time_ms(value: str | datetime) -> int:
    """A moment, from an ISO 8601 time (local unless it has an offset) or an age such as `2h`."""
    try:
        if isinstance(value, datetime):
            return int(value.timestamp() * 1000)
        if age := re.fullmatch(r"(\d{1,6}) ?([smhdw])( ago)?", value.strip().lower()):
            return now_ms() - timedelta(**{_UNITS[age[2]]: int(age[1])}) // timedelta(milliseconds=1)
        return time_ms(datetime.fromisoformat(value.strip().upper()))
    except (ValueError, OverflowError, AttributeError) as error:
        raise Refused(
            f"{shown(value)} is not a time such as 2027-01-31T09:00, or an age such as 2h"
        ) from error


def shown(value: object) -> str:
    """A value for an error message: quoted, on one line, short, and without secrets."""
    text = redact(repr(value[:2000] if isinstance(value, str) else value)[:2000])[0]
    return text if len(text) <= 80 else text[:79] + "…"


def refusal(error: ValidationError) -> Refused:
    """Pydantic's complaints as one line that names the fields."""
    found = [(".".join(map(str, problem["loc"]))[:80] or "value", problem) for problem in error.errors()[:3]]
    return Refused(
        "; ".join(
            f"unknown argument {field}"
            if problem["type"] == "extra_forbidden"
            else f"{field}: {problem['msg']}"
            for field, problem in found
        )
    )


def strings(value: object) -> Iterator[str]:
    """Every string in an event or a JSON value, keys included."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict):
            pending += [*item, *item.values()]
        elif isinstance(item, list | tuple):
            pending += item
        elif isinstance(item, BaseModel):
            pending += vars(item).values()
