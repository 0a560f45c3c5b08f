"""The Python interface."""

import pkgutil
import sys
from importlib import import_module

from .store import Store

# Temporary, while areas land: each area's `Methods` becomes a named base.
_areas = []
for _module in pkgutil.iter_modules([__file__.rpartition("/")[0]]):
    try:
        _areas += [import_module(f"..{_module.name}", __name__)] if _module.ispkg else []
    except ImportError as _error:
        print(f"api.{_module.name} does not import yet: {_error}", file=sys.stderr)


class Ruflo(*(area.Methods for area in _areas if hasattr(area, "Methods")), Store):
    """A project's ledger, with every use case as a method. Open it with `Ruflo.open(project_dir)`."""
