"""A list's words and their sounds, arranged so that those like a given one are found without a scan."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from kyb.screening.matching.spelling import STEM_LENGTH, consonants, share_a_stem

# A key shorter than the first length cannot be misspelt. From the second, its ends are longer.
_SHORT, _LONG = 4, 7


@dataclass
class Lexicon:
    buckets: dict[str, str]
    """Keys that start alike, end alike or have the same consonants. One slip cannot change all three."""
    _opened: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def build(cls, keys: Iterable[str]) -> "Lexicon":
        buckets = defaultdict(list)
        for key in sorted(keys):
            short_ends = _ends(key, 2) if len(key) <= _LONG else ()
            long_ends = _ends(key, 3) if len(key) >= STEM_LENGTH else ()
            for bucket in (consonants(key), *short_ends, *long_ends):
                buckets[bucket].append(key)
        return cls({bucket: " ".join(own) for bucket, own in buckets.items()})

    def with_consonants_of(self, key: str) -> list[str]:
        return self._bucket(consonants(key))

    def with_other_vowels(self, key: str, edits: int) -> list[str]:
        return _near(key, self.with_consonants_of(key), edits)

    def misspelt(self, key: str, edits: int) -> list[str]:
        if len(key) < _SHORT:
            return []
        start, end = _ends(key, 3 if len(key) >= _LONG else 2)
        return _near(key, self._bucket(start), edits) + _near(key, self._bucket(end), edits)

    def with_stem_of(self, key: str) -> list[str]:
        others = self._bucket(_ends(key, 3)[0])
        if not others or len(key) < STEM_LENGTH:
            return []
        alike = process.extract(key, others, scorer=Prefix.similarity, score_cutoff=STEM_LENGTH, limit=None)
        return [other for other, _, _ in alike if share_a_stem(key, other)]

    def _bucket(self, name: str) -> list[str]:
        if name not in self.buckets:
            return []
        if name not in self._opened:
            self._opened[name] = self.buckets[name].split()
        return self._opened[name]


def _ends(key: str, letters: int) -> tuple[str, str]:
    return f"{key[:letters]}-", f"-{key[-letters:]}"


def _near(key: str, others: list[str], edits: int) -> list[str]:
    if not others:
        return []
    near = process.extract(key, others, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [other for other, _, _ in near]
