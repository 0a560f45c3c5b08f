"""One hook event from Claude Code: advise on a prompt, or learn from the transcript."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ...ledger.errors import RufloError, Unavailable
from ...ledger.folder import prepare
from ...ledger.location import locate
from ..advice.advising import advise
from ..audit.undoing import undo
from ..cutting import cut
from ..store import Store
from .notes import Notes, reason_for

LOCK_WAIT_S = 0.25
MAX_PROMPT_CHARACTERS = 20_000
PROMPT = "UserPromptSubmit"
# The events after which there is something to learn, and whether the turn is over by then.
FINISHED = {"Stop": True, "SessionEnd": True, "SubagentStop": False, "PreCompact": False}

Lend = Callable[[str | None], AbstractContextManager[Store]]


def _open(project: str | None) -> Store:
    return Store.open(project, timeout_s=LOCK_WAIT_S)


def handle(
    project: str | None, event: Mapping[str, str], deliver: Callable[[str], None], lend: Lend = _open
) -> None:
    """Act on an event, and call `deliver` with what the hook prints as soon as the host may go on.

    `deliver` raises `OSError` if the host has stopped waiting. No fault comes out of here: it is noted.
    """
    # With no usable folder there is nowhere to note anything, and `doctor` fails for the same reason.
    with suppress(RufloError, OSError):
        prepare(folder := Path(locate(project)[1]))
        _Hook(Notes(folder), event, deliver, lambda: lend(project)).run()


class _Hook:
    def __init__(
        self,
        notes: Notes,
        event: Mapping[str, str],
        deliver: Callable[[str], None],
        store: Callable[[], AbstractContextManager[Store]],
    ) -> None:
        self._notes, self._event, self._deliver, self._store = notes, event, deliver, store
        self._name = event.get("hook_event_name", "")
        self._transcript = Path(event.get("transcript_path", "")).expanduser().absolute()
        self._failed = False

    def run(self) -> None:
        if not self._name:
            self._notes.failed("a hook", "its input was not a JSON object with a hook_event_name")
        elif not self._notes.recording:
            self._notes.exclude(self._transcript)
        else:
            with self._noting_faults():
                self._act()
            if not self._failed:
                self._catch_up()

    def _act(self) -> None:
        if self._name == PROMPT:
            self._advise()
            return
        if (
            self._name in FINISHED
            and self._transcript.is_file()
            and not self._notes.excluded(self._transcript)
        ):
            self._notes.owe(self._transcript, FINISHED[self._name])
            self._learn(self._transcript, FINISHED[self._name])
        with suppress(OSError):
            self._deliver("")

    def _advise(self) -> None:
        prompt = cut(self._event.get("prompt", ""), MAX_PROMPT_CHARACTERS).encode(errors="replace").decode()
        if not prompt.strip():
            return
        session = self._event.get("session_id") or None
        with self._store() as store, store.acting(source="hook", session=session):
            advice = advise(store, prompt, session=session)
            context = {"hookSpecificOutput": {"hookEventName": PROMPT, "additionalContext": advice.text}}
            try:
                self._deliver(json.dumps(context) + "\n" if advice.text else "")
            except OSError as error:
                if advice.position:
                    # The turn that follows must not score advice that the agent never saw.
                    undo(store, advice.position)
                    raise Unavailable(
                        "the advice came too late for the prompt, and was taken back"
                    ) from error

    def _learn(self, transcript: Path, finished: bool) -> None:
        from ..learning.conversations import learn_transcript  # A cold prompt should not wait for it.

        with self._store() as store:
            learn_transcript(store, transcript, finished=finished)
        self._notes.read(transcript)

    def _catch_up(self) -> None:
        for transcript, finished in self._notes.unread():
            with self._noting_faults():
                self._learn(transcript, finished)
        if not self._failed:
            self._notes.worked()

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failed = True
            self._notes.failed(
                self._name if self._name in (PROMPT, *FINISHED) else "a hook", reason_for(error)
            )
