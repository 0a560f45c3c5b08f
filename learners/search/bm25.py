"""Okapi BM25 (Robertson and Zaragoza, 2009) over an inverted index in two sorted arrays.

Every statistic counts exactly the documents now held, so removing one gives the scores of an index that
never had it.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .column import Arrays, Column, Mask, Scores
from .words import terms

K1 = 1.5
B = 0.75
LEAD_TERMS, LEAD_COUNT = 12, 3  # A text opens with its key, title or task, so those terms count for more.
POSTINGS_A_QUERY = 100_000  # The commonest words cost the most and say the least, so they are left out first.
RECENT_POSTINGS = 16_384

# A posting is one integer: 32 bits of the term's hash, 26 of the slot, and 6 of the count.
_SLOT_SHIFT, _MAX_COUNT, _MAX_SLOT = 6, 63, (1 << 26) - 1


@dataclass(frozen=True)
class Matches:
    scores: Scores
    coverage: Scores  # The share of the query's words in each document, with rare words counting for more.


class Bm25:
    def __init__(self) -> None:
        self._settled: NDArray[np.int64] = np.empty(0, np.int64)
        self._recent: NDArray[np.int64] = np.empty(0, np.int64)
        self._lengths = Column(np.int32)
        self._documents = self._words = 0

    def add(self, texts: Iterable[str]) -> None:
        """Give each text the next slot."""
        texts, parts = iter(texts), [self._recent]
        while batch := [counted_terms(text) for text in islice(texts, 1024)]:
            lengths = [len(words) for words in batch]
            slots = np.repeat(np.arange(len(batch)) + len(self._lengths.values), lengths)
            hashes = _hashes(word for words in batch for word in words)
            postings, counts = np.unique(hashes | slots << _SLOT_SHIFT, return_counts=True)
            parts.append(postings | np.minimum(counts, _MAX_COUNT))
            self._lengths.extend(lengths)
            self._documents += len(batch)
            self._words += sum(lengths)
        self._recent = _merged(parts)
        if len(self._recent) > RECENT_POSTINGS:
            self._settle()

    def remove(self, gone: Mask) -> None:
        self._settled = self._settled[~gone[_slots(self._settled)]]
        self._recent = self._recent[~gone[_slots(self._recent)]]
        self._documents -= int(gone.sum())
        self._words -= int(self._lengths.values[gone].sum())

    def match(self, query: str) -> Matches:
        """One score and one coverage for every slot."""
        wanted = Counter(terms(query))
        hashes, repeats = _hashes(wanted), np.fromiter(wanted.values(), float)
        spans = [
            (part, part.searchsorted(hashes), part.searchsorted(hashes | 0xFFFFFFFF))
            for part in (self._settled, self._recent)
        ]
        found = np.add(*(end - start for _, start, end in spans))
        rarest = np.argsort(found, kind="stable")
        used = rarest[np.cumsum(found[rarest]) - found[rarest] < POSTINGS_A_QUERY]
        size = len(self._lengths.values)
        if not found[used].any():
            return Matches(np.zeros(size), np.zeros(size))

        postings = np.concatenate([part[start[i] : end[i]] for i in used for part, start, end in spans])
        slots, counts = _slots(postings), postings & _MAX_COUNT
        rarity = np.log1p((self._documents - found[used] + 0.5) / (found[used] + 0.5))
        damping = K1 * (1 - B) + self._lengths.values[slots] * (K1 * B * self._documents / self._words)
        gains = np.repeat(rarity * repeats[used], found[used]) * counts / (counts + damping)
        shares = np.repeat(rarity / rarity.sum(), found[used])
        return Matches(
            *(np.bincount(slots, each, size).astype(float, copy=False) for each in (gains, shares))
        )

    def dump(self, kept: Mask) -> Arrays:
        """The index, with the slots that are kept renumbered from 0."""
        self._settle()
        postings = self._settled
        if not kept.all():
            postings = postings - (np.cumsum(~kept)[_slots(postings)] << _SLOT_SHIFT)
        return {"postings": postings, "lengths": self._lengths.values[kept]}

    def load(self, arrays: Arrays) -> None:
        self._settled = arrays["postings"]
        self._lengths.extend(arrays["lengths"])
        self._documents, self._words = len(arrays["lengths"]), int(arrays["lengths"].sum())

    def _settle(self) -> None:
        self._settled, self._recent = _merged([self._settled, self._recent]), np.empty(0, np.int64)


def counted_terms(document: str) -> list[str]:
    words = terms(document)
    return words + words[:LEAD_TERMS] * (LEAD_COUNT - 1)


def _hashes(words: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(crc32, map(str.encode, words)), np.int64) << 32


def _slots(postings: NDArray[np.int64]) -> NDArray[np.int64]:
    return postings >> _SLOT_SHIFT & _MAX_SLOT


def _merged(runs: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    merged = np.concatenate(runs)
    merged.sort(kind="stable")  # Timsort, which merges sorted runs in linear time.
    return merged
