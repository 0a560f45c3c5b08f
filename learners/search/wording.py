"""What a sentence commits to, read from its words: the part of meaning that an embedding blurs."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .words import terms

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
import export,client server,input output,above below,high low,higher lower,old new,left right,show hide"""
_NUMBERS = (
    "zero two three four five six seven eight nine ten twelve twenty thirty hundred thousand once twice"
)

_TOKEN = re.compile(r"[\w./\\-]+|[<>!=]=|[<>]")
_LITERAL = re.compile(r"\d|\w[./\\_]\w|^--?\w|^[<>!=]")
_CONTRACTION = re.compile(r"n['’]t\b", re.IGNORECASE)

_SAME = {word: row[0] for row in map(terms, _SYNONYMS.split(",")) for word in row}
_SKIPPED, _NEGATING, _COUNTING = (frozenset(terms(words)) for words in (_FILLER, _NEGATIONS, _NUMBERS))
OPPOSITES = [(row[0], frozenset(row[1:])) for row in map(terms, _OPPOSITES.split(","))]


@dataclass(frozen=True)
class Wording:
    content: tuple[str, ...]  # In order, less filler, with one name for common synonyms.
    literals: frozenset[str]  # Numbers, paths, flags, comparisons, and scripts that the model barely reads.
    negated: bool


@lru_cache(maxsize=128)
def wording(text: str) -> Wording:
    words = terms(_CONTRACTION.sub(" not", text))
    tokens = (token.rstrip(".").casefold() for token in _TOKEN.findall(text))
    return Wording(
        content=tuple(
            _SAME.get(word, word) for word in words if word not in _SKIPPED and word not in _NEGATING
        ),
        literals=frozenset(
            [*filter(_LITERAL.search, tokens), *(w for w in words if w in _COUNTING or not w.isascii())]
        ),
        negated=sum(word in _NEGATING for word in words) % 2 == 1,
    )
