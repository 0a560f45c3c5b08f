"""From a key to its subject, and from a subject to its live value."""

from typing import Any, NamedTuple

from ...projections import facts
from ...projections.runner import View
from .. import inputs
from ..redaction import redact
from .checks import namespace_of
from .keys import subject_of


class Held(NamedTuple):
    position: int
    trust: float
    until_ms: int | None


def resolve(view: View[Any], key: str, namespace: str) -> str:
    """A key was redacted when it was stored, so it is redacted to look it up."""
    own = subject_of(redact(namespace_of(namespace))[0], redact(inputs.check_text(key, "key"))[0])
    aliased = view.first(facts.ALIASED, alias=own)
    return aliased["subject"] if aliased else own


def current(view: View[Any], subject: str, now_ms: int) -> Held | None:
    """A value ends at its time to live, whether or not upkeep has recorded that yet."""
    row = view.first(facts.CURRENT, subjects=[subject])
    return Held(*row) if row and (row["until_ms"] is None or row["until_ms"] > now_ms) else None
