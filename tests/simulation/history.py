"""One random history, written through two stores in turn, with the laws checked after each step."""

import random
import shutil
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

from ruflo.api import Refused, Ruflo
from ruflo.api.routing import scoring
from ruflo.api.routing.tasks import task_fields
from ruflo.ledger import links
from ruflo.ledger.events.audit import Retraction
from ruflo.ledger.records import Draft
from ruflo.projections import routing
from support import files_holding

from .actions import FILES, RECORDING, TASKS, WORDS, Actions

DECISIONS = ["route.decided", "model.decided", "advice.given"]


def answers(r, task, at=None):
    """What the store says, without positions, which differ where an event never happened."""
    view = r.view(routing.PROJECTION, at)
    router = view.state.router
    scores = router and scoring.choose(r, view, router, task_fields(r, task), None).scores.round(6).tolist()
    return {
        "stats": r.stats(at=at).measures,
        "routing": router and dict(zip(router.agents, scores, strict=True)),
        "facts": [(fact.id, fact.value) for fact in r.memories(at=at).entries],
        "search": [(hit.id, round(hit.score, 5)) for hit in r.search(task, threshold=0, at=at)],
        "patterns": [
            (hit.id, round(hit.score, 5), hit.confidence)
            for hit in r.search_patterns(task, threshold=0, at=at)
        ],
        "models": r.model_stats(at=at).models,
    }


def same(law, found, expected):
    for name in expected:
        assert found[name] == expected[name], f"{law}: {name}\n{found[name]}\n{expected[name]}"


class History:
    def __init__(self, folder, seed):
        self.luck, self.folder, self.now_ms = random.Random(seed), folder, 1_800_000_000_000
        self.actions, self.task = Actions(self.luck), self.luck.choice(TASKS)
        self.ids, self.past, self.steps, self.erased = [], {}, [], False
        (folder / "live").mkdir()
        for name in FILES:
            (folder / "live" / name).touch()

    def run(self, steps):
        """The topics of the events that it came to hold."""
        with (
            patch("time.time_ns", lambda: self.now_ms * 10**6),
            Ruflo.open(self.folder / "live") as one,
            Ruflo.open(self.folder / "live") as other,
        ):
            for _ in range(steps):
                writer, reader = self.luck.choice([one, other]), self.luck.choice([one, other])
                self.now_ms += self.luck.choice([1, 1000, 1000, 4_000_000, -(10**9)])  # The clock also jumps.
                self.step(writer)
                self.check(reader)
            assert one.verify().problems == []
            self.check_never_happened(one)
            return Counter(entry.topic for entry in one.log.read(0, one.position()))

    def step(self, r):
        self.actions.r = r
        taking_back = [self.undo] * 5 + [
            self.undo_all,
            self.erase,
            self.erase_word,
            self.rebuild,
            self.refold,
        ]
        recording = getattr(self.actions, self.luck.choice(RECORDING))
        action = self.luck.choice(taking_back) if self.ids and self.luck.random() < 0.35 else recording
        self.steps.append(action.__name__)
        with suppress(Refused):
            action() if action is recording else action(r)

    def undo(self, r):
        r.undo(self.luck.choice([self.ids[-1], self.luck.choice(self.ids)]))

    def undo_all(self, r):
        r.undo_all(type=r.entry(self.luck.choice(self.ids)).topic)

    def erase(self, r):
        self.erased = True
        self.past.clear()
        r.erase(self.luck.choice(self.ids))

    def erase_word(self, r):
        self.erased = True
        self.past.clear()
        r.erase(matching=(word := self.luck.choice(WORDS)))
        assert files_holding(r.folder, word) == []

    def rebuild(self, r):
        before = answers(r, self.task)
        r.rebuild(self.luck.choice(["routing", "stats", "patterns", "facts", "bandit"]))
        same("rebuilt", answers(r, self.task), before)

    def refold(self, r):
        before = answers(r, self.task)
        shutil.rmtree(r.folder / "projections")
        same("one source", answers(r, self.task), before)

    def check(self, r):
        head = r.position()
        entries = list(r.log.read(0, head))
        ids, grown = [entry.id for entry in entries], head > len(self.ids)
        assert ids[: len(self.ids)] == self.ids, "the ledger only grows"
        new, self.ids = entries[len(self.ids) :], ids

        now, standing = answers(r, self.task), self.standing(r)
        counts = Counter(t.measure for entry in standing for t in entry.event.tallies() if t.subject is None)
        assert {name: now["stats"][name].count for name in counts} == counts, "figures are counted"
        if self.past:
            then = self.luck.choice(list(self.past))
            same("the past is unchanged", answers(r, self.task, then), self.past[then])
        if grown:
            self.past[head] = now

        decisions = [e for e in (new if self.erased else entries) if e.topic in DECISIONS and e.event]
        for decision in self.luck.sample(decisions, min(1, len(decisions))):
            why = r.why(decision.id)
            assert why.reproduced, why.reason
            assert (
                abs(why.prior + sum(e.contribution for e in why.evidence) + why.remainder - why.score) < 1e-6
            )

    def standing(self, r):
        entries = list(r.log.read(0, r.position()))
        gone = links.withdrawn(r.log, [entry.position for entry in entries], len(entries))
        standing = [e for e in entries if e.position not in gone and not isinstance(e.event, Retraction)]
        ids = {entry.id for entry in standing}
        assert all(ids.issuperset(entry.event.parents()) for entry in standing), "no event is an orphan"
        return standing

    def check_never_happened(self, r):
        """A store that was told only what still stands gives the same answers."""
        standing = self.standing(r)
        ids = {entry.id for entry in standing}
        (self.folder / "other").mkdir()
        with Ruflo.open(self.folder / "other") as other:
            for entry in standing:
                event = entry.event
                if not ids.issuperset(event.needs()):  # An erased roster leaves what rested on it.
                    assert self.erased
                    event = event.model_copy(update={"rests_on": ()})
                other.append(Draft(event, entry.id, entry.time_ms, entry.source))
            same("undo is never happened", answers(r, self.task), answers(other, self.task))


def simulate(folder, seed, steps):
    history = History(folder, seed)
    try:
        return history.run(steps)
    except Exception as error:
        error.add_note(f"seed {seed}, {steps} steps: {' '.join(history.steps)}")
        raise
