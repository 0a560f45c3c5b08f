"""Taking events back."""

from .base import Event


class Retraction(Event):
    """`targets` holds the ids of the events that were named, then of all that came from them."""

    targets: tuple[str, ...]

    def _events(self) -> str:
        first, *rest = self.targets or ["nothing"]
        return f"{first} and {len(rest)} more" if rest else first


class Undone(Retraction):
    """The targets no longer count, for as long as this event is not undone in turn.

    `cause` is the event that overrode them, if one did. Undoing that brings them back.
    """

    topic = "ledger.undone"
    sparse = True
    cause: str | None = None

    def parents(self) -> list[str]:
        return [self.cause] if self.cause else []

    def describe(self) -> str:
        return f"undid {self._events()}"


class Erased(Retraction):
    """The targets' payloads were destroyed."""

    topic = "ledger.erased"

    def describe(self) -> str:
        return f"erased {self._events()}"


class LossAccepted(Event):
    """A person chose to go on with a ledger that had lost its end."""

    topic = "ledger.loss_accepted"
    lost_through: int

    def describe(self) -> str:
        return f"accepted that the ledger had lost events up to position {self.lost_through}"
