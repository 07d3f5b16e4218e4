"""A list's words and their sounds, arranged so that those like a given one are found without a scan."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.screening.matching.spelling import STEM_LENGTH, consonants, share_a_stem

# A key shorter than the first length cannot be misspelt. From the second, its ends are longer.
_SHORT, _LONG = 4, 7


@dataclass
class Lexicon:
    buckets: dict[str, str]
    """Keys that start alike, end alike or have the same consonants. One slip cannot change all three."""
    _opened: dict[str, tuple[str, ...]] = field(default_factory=dict)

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
        return self.buckets.get(consonants(key), "").split()

    def with_other_vowels(self, key: str, edits: int) -> list[str]:
        return self.near(key, consonants(key), edits)

    def misspelt(self, key: str, edits: int) -> list[str]:
        if len(key) < _SHORT:
            return []
        start, end = _ends(key, 3 if len(key) >= _LONG else 2)
        return self.near(key, start, edits) + self.near(key, end, edits)

    def with_stem_of(self, key: str) -> list[str]:
        if len(key) < STEM_LENGTH:
            return []
        start, stem = _ends(key, 3)[0], key[:STEM_LENGTH]
        if stem not in self.buckets.get(start, ""):
            return []
        keys = self._bucket(start)
        with_stem = keys[bisect_left(keys, stem) : bisect_left(keys, f"{stem}~")]
        return [other for other in with_stem if share_a_stem(key, other)]

    def near(self, key: str, bucket: str, edits: int) -> list[str]:
        if bucket not in self.buckets:
            return []
        near = process.extract(key, self._bucket(bucket), scorer=OSA.distance, score_cutoff=edits, limit=None)
        return [other for other, _, _ in near]

    def _bucket(self, name: str) -> tuple[str, ...]:
        if name not in self._opened:
            self._opened[name] = tuple(self.buckets[name].split())
        return self._opened[name]


def _ends(key: str, letters: int) -> tuple[str, str]:
    return f"{key[:letters]}-", f"-{key[-letters:]}"
