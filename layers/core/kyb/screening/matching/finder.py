"""Finds the few listed names that are worth scoring, so that a name is never compared with a whole list.

Whether a row is found depends on that row and the asked words alone, never on the other rows. A finder of
some rows therefore finds just what the finder of all would find among them.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from pydantic_core import from_json, to_json

from kyb.domain.identity.legal_forms import form_words
from kyb.screening.matching import companies, people
from kyb.screening.matching.alignment import SHORT_RUN
from kyb.screening.matching.lexicon import Lexicon
from kyb.screening.matching.names import Name, is_like_a_form
from kyb.screening.matching.spelling import consonants, sound, sounds
from kyb.screening.matching.vocabulary import NameKind, WordClass, standard, word_class

# A row is found when the asked words hold the whole of it, or when the parts that the two names
# hold of each other multiply to this much.
_WHOLE = 100
_PART: dict[NameKind, int] = {"person": 62, "company": 45}
# A surname with initials has no second word to add.
_PART_ALONE = 40
_MISSPELT = 0.8
_BULK: dict[WordClass, float] = {"filler": 0, "loose": 0, "generic": 0.4, "place": 0.4}
# For the other classes the vocabulary has the spellings.
_SPELT_FREELY = {"person": ("distinctive", "generic", "syllable", "loose"), "company": ("distinctive",)}
_MOST_REMEMBERED = 1_000_000

Shares = dict[str, float]
"""The percentage of each row's name that a word makes up. Rows stay text, as JSON gives them."""


class _Reach(NamedTuple):
    """The rows that one asked word may be a word of."""

    shares: Shares
    enough: list[str]
    """Those in which it needs no second word."""
    bulk: float
    """How much of the asked name it is."""
    consonants: str = ""


@dataclass
class Finder:
    """For the names of one kind."""

    kind: NameKind
    shares: dict[str, str]
    """By word or sound, and by a whole name with no spaces after `=`. Left as JSON, which loads faster."""
    lexicon: Lexicon
    _reaches: dict[bool, dict[str, _Reach]] = field(default_factory=lambda: defaultdict(dict))
    _remembered: int = 0

    @classmethod
    def build(cls, kind: NameKind, names: Iterable[tuple[int, Name]]) -> "Finder":
        shares: dict[str, dict[int, int]] = defaultdict(dict)
        for row, name in names:
            shares["=" + "".join(name.words)][row] = _WHOLE
            core = people.core_weight(name) if kind == "person" else companies.core_weight(name)
            for word, weight in zip(name.words, name.weights, strict=True):
                for key in _keys(word, kind) if weight else ():
                    shares[key][row] = max(math.ceil(_WHOLE * weight / core), shares[key].get(row, 0))
        lexicon = Lexicon.build(key for key in shares if not key.startswith("="))
        return cls(kind, {key: to_json(rows).decode() for key, rows in shares.items()}, lexicon)

    def rows(self, words: Sequence[str], rough: bool) -> set[str]:
        """The rows that may match a name of these words."""
        if self._remembered > _MOST_REMEMBERED:
            self._reaches.clear()
            self._remembered = 0
        known = self._reaches[rough]
        reaches = [known.get(word) or self._reach(word, rough) for word in words]
        parts = [known[word] for word in dict.fromkeys(words) if known[word].shares]
        for at, (reach, following) in enumerate(pairwise(reaches)):
            if reach.consonants + following.consonants in self.lexicon.buckets:
                parts += self._joined(words[at], words[at + 1])
        found = self.exact_rows(words)
        if parts:
            found.update(self._held(parts, [reach.bulk for reach in reaches if reach.bulk]))
        return found

    @cached_property
    def keys(self) -> list[str]:
        return sorted(key for key in self.shares if not key.startswith("="))

    def rows_with(self, keys_by_place: Sequence[set[str]], alone: bool) -> set[str]:
        """The rows with a key from each of two places in a name, or `alone` with one that is much of them."""
        parts = list(map(self._merged, keys_by_place))
        found = {row for part in parts if alone for row in self._parts_of(part)}
        for one, other in combinations(parts, 2):
            found |= one.keys() & other.keys()
        return found

    def exact_rows(self, words: Sequence[str]) -> set[str]:
        """Those that are spelt just like these words, or like a stretch of them between legal forms."""
        legal = form_words()
        forms = [at for at, word in enumerate(words) if word in legal]
        found: set[str] = set()
        for before in (-1, *forms):
            for end in (*forms, len(words)):
                if end > before + 1 and (rows := self.shares.get("=" + "".join(words[before + 1 : end]))):
                    found.update(from_json(rows))
        return found

    def _held(self, parts: list[_Reach], bulks: list[float]) -> Iterable[str]:
        if self.kind == "person" and len(bulks) == 1:
            yield from (
                row
                for part in parts
                if part.bulk
                for row, share in part.shares.items()
                if share >= _PART_ALONE
            )
        likely = {row for part in parts for row in part.enough}
        for one, other in combinations(parts, 2):
            likely |= one.shares.keys() & other.shares.keys()
        enough = _PART[self.kind] * sum(bulks)
        for row in likely:
            held = bulk = 0.0
            for shares, _, own_bulk, _ in parts:
                if row in shares:
                    held += shares[row]
                    bulk += own_bulk
            if held >= _WHOLE or held * bulk >= enough:
                yield row

    def _reach(self, word: str, rough: bool) -> _Reach:
        bulk = self._bulk(word, rough)
        same = {word, *sounds(word), sound(standard(word, self.kind))}
        shares = self._merged(self._alike(word, rough) - same, 1 if rough else _MISSPELT) if bulk else {}
        shares |= self._merged(same)
        # A person takes two words, though they may have been run together.
        enough = [] if self.kind == "person" else self._parts_of(shares)
        if bulk and (together := self._run_together(sound(word))):
            shares |= together
            enough += together
        reach = self._reaches[rough][word] = _Reach(shares, enough, bulk, consonants(sound(word)))
        self._remembered += 5 + len(shares)
        return reach

    def _bulk(self, word: str, rough: bool = False) -> float:
        group = word_class(word, self.kind)
        if self.kind == "company":
            return 0 if word in form_words() else _BULK.get("generic" if is_like_a_form(word) else group, 1)
        is_initials = len(word) == 1 or (len(word) <= 3 and set(word).isdisjoint("aeiouy") and not rough)
        return 0 if group == "filler" or is_initials else 1

    def _alike(self, word: str, rough: bool) -> set[str]:
        if word_class(word, self.kind) not in _SPELT_FREELY[self.kind] and not rough:
            return set()
        key, lexicon = sound(word), self.lexicon
        # A person needs a second word to be found, so each word can reach further.
        leeway = 1 if self.kind == "person" and len(key) > 5 else 0
        alike = {*lexicon.misspelt(key, 2 if len(key) > 6 else 1 + leeway), *lexicon.with_stem_of(key)}
        if word != key:
            alike.update(lexicon.misspelt(word, 1))
        for own in sounds(word):
            edits = _other_vowels(own) + leeway
            alike.update(lexicon.with_consonants_of(own) if rough else lexicon.with_other_vowels(own, edits))
        return alike

    def _run_together(self, key: str) -> Shares:
        """The rows with two words for one of the asked ones. A letter where they meet may be heard once."""
        together: Shares = {}
        for cut in range(2, len(key) - 1):
            head, rests = key[:cut], (key[cut:], key[cut - 1 :])
            if head in self.shares and not self.shares.keys().isdisjoint(rests):
                heads, tails = self._merged([head]), self._merged(rests)
                together |= {row: heads[row] + tails[row] for row in heads.keys() & tails.keys()}
        return together

    def _joined(self, first: str, second: str) -> list[_Reach]:
        """The rows with one word for two of the asked ones."""
        key, parts = sound(first + second), {sound(first), sound(second)}
        alike = self.lexicon.with_other_vowels(key, _other_vowels(key)) if len(key) > SHORT_RUN else ()
        shares = self._merged(set(alike) - parts, _MISSPELT) | self._merged({key} - parts)
        return (
            [_Reach(shares, self._parts_of(shares), self._bulk(first) + self._bulk(second))] if shares else []
        )

    def _parts_of(self, shares: Shares) -> list[str]:
        return [row for row, share in shares.items() if share >= _PART[self.kind]]

    def _merged(self, keys: Iterable[str], discount: float = 1) -> Shares:
        merged: Shares = {}
        for key in sorted([key for key in keys if key in self.shares]):
            merged |= from_json(self.shares[key])
        return merged if discount == 1 else {row: share * discount for row, share in merged.items()}


def _keys(word: str, kind: NameKind) -> set[str]:
    """A listed word is kept under its spelling too, since one slip can change much of its sound."""
    readings = sounds(word) if kind == "person" else (sound(word),)
    return {word, *readings, sound(standard(word, kind))}


def _other_vowels(key: str) -> int:
    return (len(key) + 1) // 3 if len(key) > 2 else 0
