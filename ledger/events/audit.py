"""Taking events back."""

from .base import Event


class Retraction(Event):
    """`targets` holds the ids of the events that were named, then of all that came from them."""

    targets: tuple[str, ...]

    def _events(self) -> str:
        first, *rest = self.targets
        return f"{first} and {len(rest)} more" if rest else first


class Undone(Retraction):
    """The targets no longer count, for as long as this event is not undone in turn."""

    topic = "ledger.undone"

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
