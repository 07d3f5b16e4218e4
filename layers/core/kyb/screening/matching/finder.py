"""Finds the few listed names that are worth scoring, so that a name is never compared with a whole list.

Whether a row is found depends on that row and the asked words alone, never on the other rows. A finder of
some rows therefore finds just what the finder of all would find among them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple, get_args

from pydantic_core import from_json, to_json
from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.domain.legal_forms import form_words
from kyb.screening.matching.names import Name
from kyb.screening.matching.spelling import STEM_LENGTH, consonants, sound, sounds
from kyb.screening.matching.vocabulary import NameKind, standard, word_class

# A row is found when the asked words' shares in it add up to this.
_ENOUGH = 100
# A name of one word, such as a surname with initials, has no second word to add.
_ENOUGH_ALONE = 60
# The part of a listed name's weight that is enough, and the weight that is enough in any name.
_COVERED = 0.5
_AMPLE = 1.3
_SHORTEST_PART = 4
_MOST_REMEMBERED = 1_000_000

Shares = dict[str, int]
"""By row. Rows stay text, as JSON gives them."""


class _Reach(NamedTuple):
    """The rows that one asked word may be a word of."""

    shares: Shares
    decisive: list[str]
    """Those in which it is enough by itself."""
    consonants: str
    telling: bool


@dataclass
class Finder:
    """Its fields are plain JSON, left as text until they are needed, which loads far faster."""

    shares: dict[str, str]
    """By a word's sound, and by a whole name with no spaces after `=`."""
    buckets: dict[str, str]
    """Sounds that start alike, end alike or have the same consonants. One slip cannot change all three."""
    _reaches: dict[tuple[str, bool], _Reach] = field(default_factory=dict)
    _remembered: int = 0

    @classmethod
    def build(cls, names: Iterable[tuple[int, Name]]) -> "Finder":
        shares: dict[str, dict[int, int]] = defaultdict(dict)
        for row, name in names:
            shares["=" + "".join(name.words)][row] = _ENOUGH
            for word, share in zip(name.words, _shares(name), strict=True):
                for key in {sound(word), sound(standard(word, name.kind))} if share else ():
                    shares[key][row] = max(share, shares[key].get(row, 0))
        buckets = defaultdict(list)
        for key in sorted(key for key in shares if not key.startswith("=")):
            for bucket in _buckets(key):
                buckets[bucket].append(key)
        return cls(
            {key: to_json(rows).decode() for key, rows in shares.items()},
            {bucket: " ".join(keys) for bucket, keys in buckets.items()},
        )

    def rows(self, words: Sequence[str], rough: bool) -> set[str]:
        """The rows that may match a name of these words."""
        reaches = [self._reaches.get((word, rough)) or self._reach(word, rough) for word in words]
        found = {row for reach in reaches for row in reach.decisive}
        found.update(self._merged(_wholes(words)))
        parts = [reach.shares for reach in reaches if reach.shares]
        for (word, reach), (following, next_reach) in pairwise(zip(words, reaches, strict=True)):
            if joined := self._joined(word + following, reach.consonants + next_reach.consonants):
                found.update(row for row, share in joined.items() if share >= _ENOUGH_ALONE)
                parts.append(joined)
        if sum(reach.telling for reach in reaches) == 1:
            found.update(row for shares in parts for row, share in shares.items() if share >= _ENOUGH_ALONE)
        shared = {row for one, other in combinations(parts, 2) for row in one.keys() & other.keys()}
        found.update(
            row for row in shared - found if sum([shares.get(row, 0) for shares in parts]) >= _ENOUGH
        )
        return found

    def _reach(self, word: str, rough: bool) -> _Reach:
        if self._remembered > _MOST_REMEMBERED:
            self._reaches, self._remembered = {}, 0
        shares = self._merged(self._alike(word, rough))
        # A word that is two listed words run together counts for both.
        for head, tail in self._cuts(word):
            tails = self._merged([tail])
            shares |= {row: share + tails.get(row, 0) for row, share in self._merged([head]).items()}
            shares = tails | shares
        decisive = [row for row, share in shares.items() if share >= _ENOUGH]
        reach = self._reaches[word, rough] = _Reach(
            shares, decisive, consonants(sound(word)), _is_telling(word)
        )
        self._remembered += 3 + len(shares)
        return reach

    def _alike(self, word: str, rough: bool) -> set[str]:
        keys = sounds(word)
        alike = {*keys, *(sound(standard(word, kind)) for kind in get_args(NameKind))}
        for key in keys:
            same_consonants = self.buckets.get(consonants(key), "").split()
            alike.update(same_consonants if rough else _near(key, same_consonants, len(key) // 2))
        key = keys[0]
        start, end = (self.buckets.get(bucket, "").split() for bucket in _buckets(key)[:2])
        alike.update(_near(key, start + end, 1 if len(key) < 7 else 2))
        if len(key) >= STEM_LENGTH:
            alike.update(other for other in start if other.startswith(key[: max(STEM_LENGTH, len(key) - 1)]))
        return alike

    def _cuts(self, word: str) -> Iterator[tuple[str, str]]:
        key = sound(word)
        for cut in range(2, len(key) - 1):
            head, tail = (part if len(part) >= _SHORTEST_PART else "" for part in (key[:cut], key[cut:]))
            if head in self.shares or tail in self.shares:
                yield head, tail

    def _joined(self, together: str, its_consonants: str) -> Shares:
        """The rows with one word for two of the asked ones."""
        if keys := self.buckets.get(its_consonants):
            return self._merged(_near(sound(together), keys.split(), len(together) // 4))
        return {}

    def _merged(self, keys: Iterable[str]) -> Shares:
        merged: Shares = {}
        for key in sorted(keys):
            if key in self.shares:
                merged |= from_json(self.shares[key])
        return merged


def _shares(name: Name) -> list[int]:
    """Each word's part in finding the name."""
    if name.kind == "company":
        needed = min(_AMPLE, _COVERED * sum(name.weights))
        most = _ENOUGH
    else:
        # Middle names are often left out, and one word is never enough unless there is no other.
        needed = min(_AMPLE, _COVERED * sum((name.weights[0], *name.weights[max(1, name.surname_at) :])))
        most = _ENOUGH - 1 if sum(map(bool, name.weights)) > 1 else _ENOUGH
    return [
        min(most, round(_ENOUGH * weight / needed)) if weight and needed else 0 for weight in name.weights
    ]


def _wholes(words: Sequence[str]) -> list[str]:
    """The name with no spaces, less any words at one end, where a legal form may stand."""
    starts = accumulate(words, initial="=")
    return [*starts, *("=" + "".join(words[start:]) for start in range(1, len(words)))]


def _is_telling(word: str) -> bool:
    is_filler = any(word_class(word, kind) == "filler" for kind in get_args(NameKind))
    return (
        not is_filler and word not in form_words() and (len(word) > 3 or not set(word).isdisjoint("aeiouy"))
    )


def _near(key: str, others: list[str], edits: int) -> list[str]:
    near = process.extract(key, others, scorer=OSA.distance, score_cutoff=edits, limit=None) if others else ()
    return [other for other, _, _ in near]


def _buckets(key: str) -> tuple[str, str, str]:
    return f"{key[:2]}-", f"-{key[-2:]}", consonants(key)
