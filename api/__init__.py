"""The use cases, each written once. `Ruflo` is the public face of them all."""

from typing import TYPE_CHECKING, Any

from ..ledger.errors import Damaged, Refused, RufloError, TooNew, Unavailable

if TYPE_CHECKING:
    from .facade import Ruflo

__all__ = ["Damaged", "Refused", "Ruflo", "RufloError", "TooNew", "Unavailable"]


def __getattr__(name: str) -> Any:
    # On demand, so that a command imports only the area that it uses.
    if name == "Ruflo":
        from .facade import Ruflo

        return Ruflo
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
