"""What a sentence commits to, read from its words: the part of meaning that an embedding blurs."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from .words import MAX_CHARACTERS, terms

_FILLER = """a an the this that these those it its is are was were be been being am do does did to of for in
on at by with as and or so then when whenever if you your we our i they their please always should must shall
need have has had will would can make sure ensure remember each every any all use using used there also just
s t first from into out up"""
_NEGATIONS = """no not never none nor neither cannot without avoid dont skip forbid
nicht kein keine nie niemals jamais nunca nao non"""
_SYNONYMS = """run execute,delete remove clear purge,start begin launch,check verify,database db,
config configuration,repository repo,directory folder dir,dependency dep,environment env,fix repair,
after afterwards,error failure,before prior,instead rather,store save keep,
change modify edit,big large,fast quick"""
_OPPOSITES = """before after,enable disable,add delete,allow deny block reject,true false,start end stop,
increase decrease reduce,min max,minimum maximum,more less fewer,read write,open close,include exclude,
sync async,synchronous asynchronous,public private,pass fail,lock unlock,install uninstall,upgrade downgrade,
import export,client server,input output,above below,high low,higher lower,old new,left right,show hide,
on off,up down,in out,first last,to from,all some,and or,must may optional"""
_EXACT = """zero two three four five six seven eight nine ten eleven twelve twenty thirty hundred thousand once
twice monday tuesday wednesday thursday friday saturday sunday millisecond second minute hour day week month
year kb mb gb except unless"""
_PREPOSITIONS = "to from into by with for in on at over than before after"

_TOKEN = re.compile(r"[$€£]?[\w./\\-]+[%+#]*|[<>!=]=|[<>]")
_LITERAL = re.compile(r"\d|\w[./\\_]\w|^--?\w|^[<>!=]|[+#]$|^[a-z]+[A-Z]")
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)[A-Z]\w*")
_CLAUSE_END = re.compile(r"[,;:]|\. |\b(?:but|when|if)\b", re.IGNORECASE)
_CONTRACTION = re.compile(r"n['’]t\b", re.IGNORECASE)

_SAME = {word: row[0] for row in map(terms, _SYNONYMS.split(",")) for word in row}
_SKIPPED, _NEGATING, _LITERALLY, _RELATING, _BEING = (
    frozenset(terms(words)) for words in (_FILLER, _NEGATIONS, _EXACT, _PREPOSITIONS, "be been is are")
)
OPPOSITES = [(row[0], frozenset(row[1:])) for row in map(terms, _OPPOSITES.split(","))]


@dataclass(frozen=True)
class Wording:
    words: frozenset[str]
    content: tuple[str, ...]  # In order, less filler, with one name for common synonyms.
    literals: frozenset[
        str
    ]  # Numbers, units, paths, flags, identifiers, and scripts that the model barely reads.
    names: frozenset[str]  # What is capitalised inside a sentence.
    objects: dict[str, set[str]]  # What follows each preposition.
    denied: frozenset[str]  # The words of the clauses that are negated.
    passive: bool  # It has a form of "to be", and so may name things in the other order.


@lru_cache(maxsize=128)
def wording(text: str) -> Wording:
    parts = _CLAUSE_END.split(_CONTRACTION.sub(" not", text[:MAX_CHARACTERS]))
    clauses = [[_SAME.get(word, word) for word in terms(part)] for part in parts]
    words = [word for clause in clauses for word in clause]
    return Wording(
        words=frozenset(words),
        content=tuple(word for word in words if word not in _SKIPPED and word not in _NEGATING),
        literals=frozenset(
            [*_literal_tokens(text), *(w for w in words if w in _LITERALLY or not w.isascii())]
        ),
        names=frozenset(_SAME.get(word, word) for word in terms(" ".join(_NAME.findall(text)))),
        objects=_objects(words),
        passive=not _BEING.isdisjoint(words),
        denied=frozenset(w for clause in clauses if sum(w in _NEGATING for w in clause) % 2 for w in clause),
    )


def _objects(words: list[str]) -> dict[str, set[str]]:
    objects: dict[str, set[str]] = {}
    following = ""
    for word in reversed(words):
        if word in _RELATING and following:
            objects.setdefault(word, set()).add(following)
        elif word not in _SKIPPED:
            following = word
    return objects


def _literal_tokens(text: str) -> list[str]:
    """Of several, each keeps the word after it: "5 seconds, 3 times" is not "5 times, 3 seconds"."""
    tokens = [token.rstrip(".") for token in _TOKEN.findall(text)]
    found = [pair for pair in pairwise([*tokens, ""]) if _LITERAL.search(pair[0])]
    return [
        (f"{token} {after}" if len(found) > 1 and token.isdigit() else token).casefold()
        for token, after in found
    ]
