"""The databases that can hold a ledger."""

from pathlib import Path

from ..location import LEDGER_FILE
from .base import Backend
from .sqlite import SQLiteBackend


def open_backend(folder: Path, timeout_s: float) -> Backend:
    """The database of the store in `folder`."""
    return SQLiteBackend(folder / LEDGER_FILE, timeout_s)
