"""Everything that can go wrong in a way that a user can act on. Each message is one line."""


class RufloError(Exception):
    """The base of every error that ruflo raises on purpose."""


class Refused(RufloError, ValueError):
    """The input was bad, and nothing was recorded."""


class Unavailable(RufloError):
    """The store, its database or the embedding model cannot be used right now."""


class Damaged(RufloError):
    """Stored history is missing or is not what was written."""


class TooNew(RufloError):
    """A newer ruflo wrote this."""
