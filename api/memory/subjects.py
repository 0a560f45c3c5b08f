"""From a key to its subject, and from a subject to its live value."""

from typing import Any, NamedTuple

from ...ledger.errors import Refused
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


def own_subject(key: str, namespace: str) -> str:
    """A key was redacted when it was stored, so it is redacted to look it up."""
    return subject_of(namespace_of(namespace), redact(inputs.check_text(key, "key"))[0])


def resolve(view: View[Any], key: str, namespace: str) -> str:
    own = own_subject(key, namespace)
    aliased = view.first(facts.ALIASED, alias=own)
    return aliased["subject"] if aliased else own


def current(view: View[Any], subject: str, now_ms: int) -> Held | None:
    """A value ends at its time to live, whether or not upkeep has recorded that yet."""
    row = view.first(facts.CURRENT, subjects=[subject])
    return Held(*row) if row and (row["until_ms"] is None or row["until_ms"] > now_ms) else None


def missing(key: str, namespace: str) -> Refused:
    name, space = (inputs.shown(redact(each)[0]) for each in (key, namespace))
    return Refused(f"there is no memory {name} in the namespace {space}")
