"""Starting afresh, by one undo that can itself be undone."""

from typing import Literal

from ..audit.retraction import Taken
from ..audit.undoing import undo_all
from ..memory.checks import check_choice
from ..store import Store
from ..use_case import use_case

_ROUTING = ("route.rewarded", "route.taught")
TYPES = {"routing": _ROUTING, "learning": (*_ROUTING, "signal", "trajectory", "pattern", "search", "neural")}


@use_case
def reset(store: Store, what: Literal["routing", "learning"] = "learning", *, preview: bool = False) -> Taken:
    """Take back the router's feedback, or all learning. Facts, model outcomes and past decisions stay."""
    return undo_all(store, preview=preview, type=TYPES[check_choice(what, "part to reset", list(TYPES))])
