"""What the resident does for its callers, with the same code that they would run themselves."""

import gc
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from ...api.advice import advising
from ...api.hosts import hooks
from . import caller
from .keeper import Keeper


class Work:
    def __init__(self, folder: str) -> None:
        self.keeper = Keeper(folder)
        self._frozen = False

    def command(self, request: Mapping[str, Any]) -> tuple[int | None, caller.Output]:
        """The exit code and the output. No code means that nothing was done, and the caller must do it."""
        from ..app import run

        self.keeper.wrote = False
        with caller.surroundings(request), caller.streams(request) as output:
            try:
                return run(request["arguments"], self.keeper), output
            except caller.HandBack:
                if not self.keeper.wrote:
                    return None, []
                print("ruflo: this command needs its input; run it with RUFLO_RESIDENT=0", file=sys.stderr)
            except Exception:
                traceback.print_exc()
            return 1, output

    def hook(self, request: Mapping[str, Any], deliver: Callable[[str], None]) -> None:
        with caller.surroundings(request):
            hooks.handle(request["project"], request["event"], deliver, self.keeper.lend)

    def warm(self, request: Mapping[str, Any]) -> Iterator[None]:
        """Load what the next prompt will need, in steps between which requests are served."""
        # A fault here would also strike the next request, which reports it.
        with suppress(Exception), caller.surroundings(request), self.keeper.lend(request["project"]) as store:
            advising.warm(store)
        yield
        for module in ("api.learning", "cli.app", "cli.screen", "cli.commands.route"):
            import_module(f"ruflo.{module}")
            yield
        if not self._frozen:
            gc.freeze()  # A full collection over all that is loaded would stall a hook.
            self._frozen = True
