"""All that is learned, as folds over the ledger. A module here that defines `PROJECTION` is one."""

import pkgutil
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .runner import Projection


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.name != "runner"]


def named(name: str) -> "Projection[Any]":
    return import_module(f".{name}", __name__).PROJECTION
