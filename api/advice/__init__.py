"""What helped on tasks like this one."""

from ..store import Store
from . import advising, explaining

__all__ = ["Methods", "explaining"]


class Methods(Store):
    advise = advising.advise
