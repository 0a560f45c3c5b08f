"""The Python interface."""

import pkgutil
from importlib import import_module

from .store import Store

# Temporary, while areas land: each area's `Methods` becomes a named base.
_areas = [
    import_module(f"..{m.name}", __name__)
    for m in pkgutil.iter_modules([__file__.rpartition("/")[0]])
    if m.ispkg
]


class Ruflo(*(area.Methods for area in _areas if hasattr(area, "Methods")), Store):
    """A project's ledger, with every use case as a method. Open it with `Ruflo.open(project_dir)`."""
