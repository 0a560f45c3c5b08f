"""What every event is."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

CATALOGUE: dict[str, type["Event"]] = {}


class Tally(NamedTuple):
    """What an event adds to the statistics: one to a count, and `value` to a total.

    With a `subject`, only the subject's latest tally counts, and only while it is `present`.
    """

    measure: str
    label: str = ""
    value: float = 0.0
    subject: str | None = None
    present: bool = True
    until_ms: int | None = None


class Frozen(BaseModel):
    """An immutable record of finite numbers, for events and the values inside them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Event(Frozen):
    """A fact. All its fields are payload: erasing the event destroys them and leaves the chain whole.

    A subclass joins the catalogue by setting `topic`, which never changes once released.
    """

    topic: ClassVar[str]
    version: ClassVar[int] = 1
    sparse: ClassVar[bool] = False
    """Whether fields at their default are left out when stored. Those defaults can then never change."""

    blob: bytes = Field(default=b"", exclude=True, repr=False)
    """A vector, features or weights, stored raw beside the JSON of the other fields."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "topic" in vars(cls) and CATALOGUE.setdefault(cls.topic, cls) is not cls:
            raise TypeError(f"two events have the topic {cls.topic}")

    def describe(self) -> str:
        """One line for a person."""
        raise NotImplementedError

    def parents(self) -> Iterable[str]:
        """The ids of the events that this one came from. Undoing or erasing any takes this one too."""
        return ()

    def needs(self) -> Iterable[str]:
        """The ids of the events that cannot be undone while this one stands."""
        return ()

    def tallies(self) -> Iterable[Tally]:
        """What this event adds to the statistics."""
        return ()
