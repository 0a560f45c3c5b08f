"""Whether two texts say the same thing.

A close embedding is needed but is not enough: "retry on 429" and "never retry on 429" have a cosine of 0.94.
When in doubt the texts are different, since showing a lesson twice costs less than losing one.
"""

from collections.abc import Callable

from ..vectors import Int8, unit
from .wording import OPPOSITES, wording

NEAR = 0.85
SAYS_MORE_WORDS = 3
REWORDED_WORDS = 8  # Past this, a high cosine may only mean that two long texts begin alike.


def conflict(one: str, other: str) -> bool:
    """They differ in a literal, a negation, an opposite, a name, a key word or a role, or one says more."""
    a, b = wording(one), wording(other)
    if a.literals != b.literals or bool(a.denied) != bool(b.denied):
        return True
    ours, theirs = set(a.content), set(b.content)
    only_a, only_b = ours - theirs, theirs - ours
    return (
        len(only_a) == len(only_b) == 1
        or (not (only_a and only_b) and len(only_a | only_b) >= SAYS_MORE_WORDS)
        or len(only_a | only_b) > REWORDED_WORDS
        or bool((a.denied ^ b.denied) & ours & theirs)
        or bool(a.names - b.words or b.names - a.words)
        or any(a.objects[word].isdisjoint(b.objects[word]) for word in a.objects.keys() & b.objects.keys())
        or _opposed(a.words - b.words, b.words - a.words)
        or _opposed(b.words - a.words, a.words - b.words)
        or (a.passive == b.passive and _exchanged(a.content, b.content))
    )


def group(vectors: Int8, text_of: Callable[[int], str], limit: int) -> list[list[int]]:
    """The first `limit` groups of near-duplicates, as row numbers in their given order."""
    directions = unit(vectors)
    groups: list[list[int]] = []
    group_of: dict[int, list[int]] = {}
    for row, direction in enumerate(directions):
        near = (directions[:row] @ direction >= NEAR).nonzero()[0].tolist()
        for members in {group_of[each][0]: group_of[each] for each in near}.values():
            # Agreeing with every member keeps a vague text from joining two that contradict each other.
            if not any(conflict(text_of(row), text_of(member)) for member in members):
                members.append(row)
                group_of[row] = members
                break
        else:
            if len(groups) == limit:
                break
            group_of[row] = [row]
            groups.append(group_of[row])
    return groups


def _opposed(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return any(word in ours and not opposites.isdisjoint(theirs) for word, opposites in OPPOSITES)


def _exchanged(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Two phrases have changed places around a word: "the api calls billing", "billing calls the api"."""
    moved = [place for place, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]]
    if len(a) != len(b) or not moved:
        return False
    a, b = (words[moved[0] : moved[-1] + 1] for words in (a, b))
    if len(moved) == 2:
        return len(a) > 2 and (a[0], a[-1]) == (b[-1], b[0])
    pivots = range(1, min(len(a) - 1, REWORDED_WORDS))
    return any((*a[pivot + 1 :], a[pivot], *a[:pivot]) == b for pivot in pivots)
