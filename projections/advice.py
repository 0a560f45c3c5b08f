"""For advice: the files that each pattern names and the words of its task, renames, and what was advised."""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

from sqlalchemy import Column, Index, Integer, Text, bindparam, exists, select

from ..learners.advice.files import LATEST_WITH_WORD, task_words
from ..ledger.events.advice import AdviceGiven, FilesRenamed
from ..ledger.events.patterns import PatternDeleted, PatternLearned, PatternPruned
from ..ledger.records import Entry
from .runner import Projection, Row, among, live, table

SEPARATOR = "\0"

changes = table("changes", Column("id", Text), Column("time_ms", Integer), Column("files", Text))
words = table(
    "words",
    Column("word", Integer, primary_key=True),
    Column("time_s", Integer),
    Index("by_word", "word", "time_s"),
)
dropped = table("dropped", Column("pattern", Text, index=True))
renames = table(
    "renames",
    Column("old", Text, primary_key=True, index=True),
    Column("new", Text),
    Column("time_ms", Integer),
)
given = table("given", Column("session", Text, index=True))


def word_key(word: str) -> int:
    return crc32(word.encode()) - 2**31  # Signed, SQLite keeps it in four bytes.


def fold(entry: Entry[Any]) -> Iterator[Row]:
    match event := entry.event:
        case PatternLearned() if event.files:
            yield changes, (entry.id, entry.time_ms, SEPARATOR.join(event.files))
            for word in sorted(set(map(word_key, task_words(event.text)))):
                yield words, (word, entry.time_ms // 1000)
        case PatternDeleted() | PatternPruned():
            yield dropped, (event.pattern,)
        case FilesRenamed():
            yield from ((renames, (old, new, entry.time_ms)) for old, new in event.renames.items())
        case AdviceGiven() if entry.session:
            yield given, (entry.session,)


CHANGES = select(changes).where(among(changes.c.position, "keys"), live(changes))
LATEST = (
    select(changes)
    .join_from(words, changes, words.c.position == changes.c.position)
    .where(words.c.word == bindparam("word"), live(words))
    .where(~exists().where(dropped.c.pattern == changes.c.id, live(dropped)))
    .order_by(words.c.time_s.desc(), words.c.position.desc())
    .limit(LATEST_WITH_WORD)
)
RENAMES = (
    select(renames.c.old, renames.c.time_ms, renames.c.position, renames.c.new)
    .where(among(renames.c.old, "paths"), live(renames))
    .order_by(renames.c.time_ms, renames.c.position)
)
GIVEN = (
    select(given.c.position)
    .where(given.c.session == bindparam("session"), live(given))
    .order_by(given.c.position.desc())
    .limit(bindparam("most"))
)

PROJECTION = Projection(
    name="advice",
    version=1,
    events=[PatternLearned, PatternDeleted, PatternPruned, FilesRenamed, AdviceGiven],
    tables=[changes, words, dropped, renames, given],
    fold=fold,
    state=lambda: None,
)
