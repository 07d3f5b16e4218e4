"""Finds the few listed names that are worth scoring, so that a name is never compared with a whole list.

Whether a row is found depends on that row and the asked words alone, never on the other rows. A finder of
some rows therefore finds just what the finder of all would find among them.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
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


class Reach(NamedTuple):
    """The rows that one asked word may be a word of."""

    shares: Shares
    sure: Collection[str]
    """Those in which it is no misspelling, and counts in full."""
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
    """By word or sound, in order. Each is the inside of a JSON object, so that many are read in one go."""
    wholes: dict[str, str]
    """By a whole name with no spaces, its rows with spaces between them."""
    lexicon: Lexicon
    _reaches: dict[bool, dict[str, Reach]] = field(default_factory=lambda: defaultdict(dict))
    _remembered: int = 0

    @classmethod
    def build(cls, kind: NameKind, names: Iterable[tuple[int, Name]]) -> "Finder":
        shares: dict[str, dict[int, int]] = defaultdict(dict)
        wholes: dict[str, list[str]] = defaultdict(list)
        for row, name in names:
            wholes["".join(name.words)].append(str(row))
            core = people.core_weight(name) if kind == "person" else companies.core_weight(name)
            for word, weight in zip(name.words, name.weights, strict=True):
                for key in _keys(word, kind) if weight else ():
                    shares[key][row] = max(math.ceil(_WHOLE * weight / core), shares[key].get(row, 0))
        return cls(
            kind,
            {key: to_json(shares[key]).decode().strip("{}") for key in sorted(shares)},
            {whole: " ".join(rows) for whole, rows in wholes.items()},
            Lexicon.build(shares),
        )

    def rows(self, words: Sequence[str], rough: bool) -> set[str]:
        """The rows that may match a name of these words."""
        if self._remembered > _MOST_REMEMBERED:
            self._reaches.clear()
            self._remembered = 0
        known = self._reaches[rough]
        reaches = [known.get(word) or self.reach(word, rough) for word in words]
        parts = [known[word] for word in dict.fromkeys(words) if known[word].shares]
        for at, (reach, following) in enumerate(pairwise(reaches)):
            if reach.consonants + following.consonants in self.lexicon.buckets:
                parts += self.joined(words[at], words[at + 1])
        found = self.exact_rows(words)
        if parts:
            found.update(self.held(parts, [reach.bulk for reach in reaches if reach.bulk]))
        return found

    @cached_property
    def keys(self) -> list[str]:
        return list(self.shares)

    def rows_with(self, keys_by_place: Sequence[set[str]], alone: bool) -> set[str]:
        """The rows with a key from each of two places in a name, or `alone` with one that is much of them."""
        parts = list(map(self.shares_of, keys_by_place))
        found = {row for part in parts if alone for row in _holding(part, part, _PART[self.kind])}
        for one, other in combinations(parts, 2):
            found |= one.keys() & other.keys()
        return found

    def exact_rows(self, words: Sequence[str]) -> set[str]:
        """Those that are spelt just like these words, or like a stretch of them between legal forms."""
        return {row for key in whole_keys(words) if key in self.wholes for row in self.wholes[key].split()}

    def held(self, parts: list[Reach], bulks: list[float]) -> Iterator[str]:
        if self.kind == "person" and len(bulks) == 1:
            for part in parts:
                if part.bulk:
                    yield from _holding(part.shares, part.sure, _PART_ALONE)
        likely = {row for part in parts for row in part.enough}
        for one, other in combinations(parts, 2):
            likely |= one.shares.keys() & other.shares.keys()
        enough = _PART[self.kind] * sum(bulks)
        for row in likely:
            held = bulk = 0.0
            for shares, sure, _, own_bulk, _ in parts:
                if row in shares:
                    held += shares[row] if row in sure else shares[row] * _MISSPELT
                    bulk += own_bulk
            if held >= _WHOLE or held * bulk >= enough:
                yield row

    def reach(self, word: str, rough: bool) -> Reach:
        key, bulk = sound(word), bulk_of(word, self.kind, rough)
        same = same_keys(word, self.kind)
        sure = self.shares_of(same)
        misspelt = self.shares_of(self._alike(word, rough) - same) if bulk else {}
        shares = misspelt | sure if misspelt else sure
        if rough:
            sure = shares
        # A person takes two words, though they may have been run together.
        enough = [] if self.kind == "person" else _holding(shares, sure, _PART[self.kind])
        if bulk and (together := self._run_together(key)):
            shares |= together
            sure |= together
            enough += together
        reach = self._reaches[rough][word] = Reach(shares, sure, enough, bulk, consonants(key))
        self._remembered += 5 + len(shares) + len(sure)
        return reach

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
            if key[:cut] in self.shares and (tails := self.shares_of({key[cut:], key[cut - 1 :]})):
                heads = self.shares_of({key[:cut]})
                together |= {row: heads[row] + tails[row] for row in heads.keys() & tails.keys()}
        return together

    def joined(self, first: str, second: str) -> list[Reach]:
        """The rows with one word for two of the asked ones."""
        key, parts = sound(first + second), {sound(first), sound(second)}
        alike = self.lexicon.with_other_vowels(key, _other_vowels(key)) if len(key) > SHORT_RUN else ()
        sure = self.shares_of({key} - parts)
        shares = self.shares_of(set(alike) - parts) | sure
        if not shares:
            return []
        bulk = bulk_of(first, self.kind, False) + bulk_of(second, self.kind, False)
        return [Reach(shares, sure, _holding(shares, sure, _PART[self.kind]), bulk)]

    def shares_of(self, keys: set[str]) -> Shares:
        listed = self.shares.keys() & keys
        if not listed:
            return {}
        members = ",".join(map(self.shares.__getitem__, sorted(listed)))
        merged: Shares = from_json(f"{{{members}}}")
        return merged


def same_keys(word: str, kind: NameKind) -> set[str]:
    """Those under which an asked word is no misspelling."""
    return {word, *sounds(word), sound(standard(word, kind))}


def whole_keys(words: Sequence[str]) -> list[str]:
    """The words with no spaces, and each stretch of them between legal forms."""
    legal = form_words()
    forms = [at for at, word in enumerate(words) if word in legal]
    ends = (*forms, len(words))
    return ["".join(words[before + 1 : end]) for before in (-1, *forms) for end in ends if end > before + 1]


def _holding(shares: Shares, sure: Collection[str], least: float) -> list[str]:
    """The rows of which the word makes up that much."""
    return [
        row for row, share in shares.items() if share >= least and (row in sure or share * _MISSPELT >= least)
    ]


@lru_cache(maxsize=50_000)
def bulk_of(word: str, kind: NameKind, rough: bool) -> float:
    group = word_class(word, kind)
    if kind == "company":
        return 0 if word in form_words() else _BULK.get("generic" if is_like_a_form(word) else group, 1)
    is_initials = len(word) == 1 or (len(word) <= 3 and set(word).isdisjoint("aeiouy") and not rough)
    return 0 if group == "filler" or is_initials else 1


def _keys(word: str, kind: NameKind) -> set[str]:
    """A listed word is kept under its spelling too, since one slip can change much of its sound."""
    readings = sounds(word) if kind == "person" else (sound(word),)
    return {word, *readings, sound(standard(word, kind))}


def _other_vowels(key: str) -> int:
    return (len(key) + 1) // 3 if len(key) > 2 else 0
