"""Live trajectories. Start, step and end are each durable, so any process can carry one on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from ...ledger import links
from ...ledger.errors import Refused
from ...ledger.events.audit import Undone
from ...ledger.events.routing import RouteRewarded
from ...ledger.events.trajectories import Outcome, TrajectoryEnded, TrajectoryStarted, TrajectoryStepped
from ...ledger.records import Draft, Entry, derive_id, new_id
from ...projections import patterns as patterns_projection
from ...projections import trajectories as projection
from ...projections.patterns.queries import OF_TRAJECTORY
from ..audit.retraction import labels
from ..results import Receipt, moment
from ..store import Ref, Store
from ..use_case import use_case
from .checks import check_share, checked_work
from .episodes import Episode, distilled, retrieve_for, router_lesson, started, verdict
from .lessons import PatternHit
from .repeats import merged, original_of
from .trails import Trail, trail

MOST_STEPS = 10_000


class Started(Receipt):
    """`id` names the trajectory. Its verdict will count for or against the `patterns` retrieved for it."""

    task: str
    time: datetime
    patterns: list[PatternHit]
    open: int
    """How many trajectories have no verdict yet."""


class Stepped(Receipt):
    trajectory: str
    action: str
    result: str
    steps: int


class Ended(Receipt):
    trajectory: str
    task: str
    agent: str | None
    steps: int
    duration_ms: int
    outcome: Outcome
    reward: float | None
    pattern: str | None
    """The pattern that holds what it taught: a new one, or the earlier one that it repeats."""
    distilled: bool
    repeat: bool
    patterns_credited: list[str]
    taught_router: bool

    def account(self) -> str:
        """What was learned, in words."""
        if self.pattern is None:
            return "Nothing was learned, because the outcome is unknown."
        did = "Counted it for" if self.repeat or not self.distilled else "Distilled"
        return f"{did} the pattern {self.pattern}{', and taught the router' * self.taught_router}."


@use_case
def start_trajectory(store: Store, task: str, agent: str | None = None, *, id: str | None = None) -> Started:
    """Begin a piece of work, and retrieve the patterns that fit it."""
    event = started(store, Episode(task, agent=agent))
    found, still_open = retrieve_for(store, event.task), store.view(projection.PROJECTION).state.count
    (entry,) = store.append(
        Draft(event.model_copy(update={"used": tuple(p.id for p in found)}), id or new_id())
    )
    return Started(
        id=entry.id,
        position=entry.position,
        task=event.task,
        time=moment(entry.time_ms),
        patterns=found,
        open=still_open + 1,
    )


@use_case
def step_trajectory(
    store: Store,
    trajectory: Ref,
    action: str,
    result: str = "",
    quality: float | None = None,
    *,
    files: Sequence[str] = (),
    commands: Sequence[str] = (),
    error: str = "",
) -> Stepped:
    """Add a step. Files, commands and an error that are not given are read from `action` and `result`."""
    fields = {
        **checked_work(store, files, commands, error),
        "action": store.text(action, "action"),
        "result": store.text(result, "result", blank=True),
        "quality": None if quality is None else check_share(quality, "quality"),
    }
    store.view(projection.PROJECTION)
    with store.writing():
        start = store.standing(trajectory, TrajectoryStarted, "trajectory")
        ((steps, verdicts),) = store.view(projection.PROJECTION).rows(projection.COUNTS, trajectory=start.id)
        if verdicts:
            raise Refused(f"the trajectory {start.id} has already ended")
        if steps >= MOST_STEPS:
            raise Refused(f"the trajectory {start.id} is at the limit of {MOST_STEPS:,} steps")
        (entry,) = store.append(TrajectoryStepped(trajectory=start.id, **fields))
    return Stepped(
        id=entry.id,
        position=entry.position,
        trajectory=start.id,
        action=fields["action"],
        result=fields["result"],
        steps=steps + 1,
    )


@use_case
def end_trajectory(
    store: Store,
    trajectory: Ref,
    outcome: Outcome = "unknown",
    quality: float | None = None,
    *,
    note: str = "",
    weight: float = 1.0,
    revise: bool = False,
    id: str | None = None,
    time_ms: int | None = None,
) -> Ended:
    """Give the verdict, and learn from it. With `revise`, it overrides an earlier verdict."""
    task = store.standing(trajectory, TrajectoryStarted, "trajectory").event.task
    if outcome != "unknown":
        warm(store, task)
    with store.writing():
        past = trail(store, store.standing(trajectory, TrajectoryStarted, "trajectory"))
        if past.outcome not in (None, "unknown") and not revise:
            raise Refused(f"the trajectory {past.start.id} has already ended, as a {past.outcome}")
        end = verdict(store, past.start.id, Episode(task, outcome, quality, note=note, weight=weight))
        return _conclude(store, past, Draft(end, id or new_id(), time_ms))


@use_case
def record_trajectory(store: Store, task: str, outcome: Outcome = "unknown", **details: Any) -> Ended:
    """Start and end one finished piece of live work, atomically. `details` are other fields of `Episode`."""
    episode = Episode(task, outcome, **details)
    event = started(store, episode)
    if outcome != "unknown":
        warm(store, event.task)
        used = event.used or tuple(pattern.id for pattern in retrieve_for(store, event.task))
        event = event.model_copy(update={"used": used})
    with store.writing():
        if episode.id and store.log.find([episode.id]):
            raise Refused(f"the trajectory {episode.id} is already recorded")
        (start,) = store.append(episode.draft(event, episode.id or new_id()))
        end = episode.draft(verdict(store, start.id, episode), new_id())
        return _conclude(store, Trail(start, [], []), end, episode.teach)


def warm(store: Store, task: str) -> None:
    """Do the slow things before the write lock is taken."""
    store.embedder.embed(task)
    _ = store.view(patterns_projection.PROJECTION).state


def _conclude(store: Store, past: Trail, end: Draft, teach: bool = True) -> Ended:
    """Judge, distil and consolidate. The caller holds the write lock."""
    start, judged = past.start, end.event
    assert isinstance(judged, TrajectoryEnded)
    pattern, learned, merges, lessons = None, [], [], []
    news = not past.verdicts or past.verdicts[-1].event.reward != judged.reward
    if judged.reward is not None:
        view, vector = store.view(patterns_projection.PROJECTION), store.embedder.embed(start.event.task)
        if not (pattern := next((id for (id,) in view.stream(OF_TRAJECTORY, trajectory=start.id)), None)):
            learned = [distilled(store, start.id, start.event, past.steps, end, vector)]
            original = original_of(store, view, learned[0])
            pattern, merges = original or learned[0].id, [merged(learned[0].id, original)] if original else []
        if teach and news:
            lessons = router_lesson(store, start.event, end, vector)
    overridden = _overridden(store, past, end) if news else []
    entry: Entry[Any] = store.append(end, *learned, *merges, *overridden, *lessons)[0]
    return Ended(
        id=entry.id,
        position=entry.position,
        trajectory=start.id,
        task=start.event.task,
        agent=start.event.agent,
        steps=len(past.steps),
        duration_ms=max(0, entry.time_ms - start.time_ms),
        outcome=judged.outcome,
        reward=judged.reward,
        pattern=pattern,
        distilled=bool(learned),
        repeat=bool(merges),
        patterns_credited=list(start.event.used) if pattern else [],
        taught_router=bool(lessons),
    )


def _overridden(store: Store, past: Trail, end: Draft) -> list[Draft]:
    """The undo of what earlier verdicts taught the router, so that a trajectory is one outcome for it."""
    if not past.verdicts:
        return []
    head = store.position()
    made = labels(store, links.descendants(store.log, [each.position for each in past.verdicts], head))
    taught = {position for position, (_, topic) in made.items() if topic == RouteRewarded.topic}
    going = sorted(taught | links.descendants(store.log, taught, head))
    undo = Undone(targets=tuple(made[position][0] for position in going), cause=end.id)
    return [replace(end, event=undo, id=derive_id(end.id, "overrides"))] if going else []
