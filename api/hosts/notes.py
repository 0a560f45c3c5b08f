"""What hooks leave in the store's folder. These files work when the ledger does not, and hold no one's text."""

import os
import time
from datetime import datetime
from hashlib import blake2b
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...ledger.errors import Refused, RufloError
from ..results import Result
from .files import replace_file


class Fault(Result):
    time_s: float
    event: str
    reason: str
    recovered: bool = False


class Notes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._fault = folder / "hook-fault.json"
        self._off = folder / "recording-off"

    @property
    def recording(self) -> bool:
        return not self._off.exists()

    def set_recording(self, on: bool) -> None:
        if on:
            self._off.unlink(missing_ok=True)
        else:
            self._off.touch(mode=0o600)

    def exclude(self, transcript: Path) -> None:
        """Never read a conversation that went on while recording was off."""
        _write(self._marker("excluded", transcript), b"")
        self.read(transcript)

    def excluded(self, transcript: Path) -> bool:
        return self._marker("excluded", transcript).exists()

    def owe(self, transcript: Path, finished: bool) -> None:
        """Noted before a transcript is read, so that a fault or a kill leaves it for a later hook."""
        size = transcript.stat().st_size if finished else -1
        _write(self._marker("unread", transcript), b"%d %s" % (size, os.fsencode(transcript)))

    def read(self, transcript: Path) -> None:
        self._marker("unread", transcript).unlink(missing_ok=True)

    def unread(self) -> list[tuple[Path, bool]]:
        """Each transcript that is owed, and whether it still ends where its turn did."""
        found = []
        for marker in self._folder.glob("unread/*.note"):
            size, _, name = marker.read_bytes().partition(b" ")
            if (transcript := Path(os.fsdecode(name))).is_file():
                found.append((transcript, size == b"%d" % transcript.stat().st_size))
            else:
                marker.unlink(missing_ok=True)
        return found

    def fault(self) -> Fault | None:
        try:
            return Fault.model_validate_json(self._fault.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def failed(self, event: str, reason: str) -> None:
        _write(self._fault, Fault(time_s=time.time(), event=event, reason=reason).model_dump_json().encode())

    def worked(self) -> None:
        if (fault := self.fault()) and not fault.recovered:
            _write(self._fault, fault.model_copy(update={"recovered": True}).model_dump_json().encode())

    def _marker(self, kind: str, transcript: Path) -> Path:
        # A conversation's id names its file, wherever the host's folder is mounted.
        return (
            self._folder / kind / f"{blake2b(os.fsencode(transcript.name), digest_size=10).hexdigest()}.note"
        )


def hooks_probe(folder: Path) -> dict[str, Any]:
    """For `doctor`: a hook says nothing of its faults, so they show here."""
    notes = Notes(folder)
    fault, unread = notes.fault(), len(notes.unread())
    parts = [] if notes.recording else ["recording is off"]
    if fault:
        when = datetime.fromtimestamp(fault.time_s)
        parts.append(f"{fault.event} failed at {when:%Y-%m-%d %H:%M:%S}: {fault.reason}")
        parts += ["a later hook worked"] * fault.recovered
    if unread:
        parts.append(f"transcripts left for the next hook: {unread}")
    ok = fault is None or fault.recovered
    return {"ok": ok, "detail": "; ".join(parts) or "no faults", "values": {"unread": unread}}


def reason_for(error: Exception) -> str:
    """Only our messages about the store and the model are sure to quote nothing that a person wrote."""
    if isinstance(error, RufloError) and not isinstance(error, Refused):
        return str(error)
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    replace_file(path, data, 0o600)
