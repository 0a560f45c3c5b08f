"""A quick start for a process that does nothing but ruflo's work. A library must not do this to its host."""

import gc


def start(*, model: bool) -> None:
    """Call it before the other imports. With `model`, that is loaded while they run."""
    # Imports and folds make many objects and next to no cycles, so most collections would find nothing.
    gc.set_threshold(100_000)
    if model:
        from ..learners.embedder import preload

        preload()
