"""What users of the npm ruflo need in order to switch: their history, and the hooks that their scripts call."""

from ..store import Store
from . import importing, resetting, tasks, transfer


class Methods(Store):
    import_npm = importing.import_npm
    transfer = transfer.transfer
    begin_task = tasks.begin_task
    finish_task = tasks.finish_task
    reset = resetting.reset
