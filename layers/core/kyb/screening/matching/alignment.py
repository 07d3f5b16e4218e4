"""Pairs off the words of two names, in any order."""

from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from kyb.screening.matching.names import Name
from kyb.screening.matching.spelling import (
    SAME_SOUND,
    consonants,
    differ_by_unwritten_vowels,
    likeness,
    sound,
    sounds,
)
from kyb.screening.matching.vocabulary import NameKind, standard, word_class

SURE = 0.9
"""A pair that is less alike than this is a guess."""
_SYNONYM = 0.97
_UNWRITTEN_VOWELS = 0.93
_ABBREVIATION = 0.88
_RUN_TOGETHER = 0.84
_RUN_LETTERS = 0.65
_ACRONYM = 0.8
# Li Yang is not Liang: in so few letters, words that were run together must be spelt alike.
SHORT_RUN = 6
_LONG_WORD = 6
_HEAVIEST_PAIR = 1.5

Signs = dict[str, float]
"""How strongly each sign shows. One that is either there or not counts as 1 or 0."""


class Pair(NamedTuple):
    alike: float
    asked: range
    listed: range
    weight: float
    """That of its listed words."""


class Alignment(NamedTuple):
    asked: Name
    listed: Name
    pairs: list[Pair]
    """In the order of the asked name."""
    asked_left: list[int]
    listed_left: list[int]
    """The places of words with no partner, apart from fillers."""
    read_as: str | None = None
    """The script or language from which the asked name was put into the listed one's spelling."""

    def length(self, pair: Pair) -> int:
        return sum(map(len, self.listed.words[pair.listed.start : pair.listed.stop]))

    @property
    def evidence(self) -> float:
        return sum([pair.weight for pair in self.pairs])

    def spelling_signs(self) -> Signs:
        """The signs that count for people and for companies alike."""
        sure = [pair.weight for pair in self.pairs if pair.alike >= SAME_SOUND]
        guesses = [self.sides(pair, joiner="") for pair in self.pairs if pair.alike < SURE]
        other_length = other_first_letter = other_consonants = 0
        for word, listed in guesses:
            key, listed_key = sound(word), sound(listed)
            other_length += abs(len(key) - len(listed_key)) > 1
            other_first_letter += key[:1] != listed_key[:1]
            other_consonants += not _same_consonants(word, listed) and not _is_a_slip(word, listed)
        is_complete = not self.asked_left and not self.listed_left
        return {
            "sure_weight": min(2, sum(sure)),
            "same_sound": is_complete and len(sure) == len(self.pairs),
            "one_slip": is_complete and len(guesses) == 1 and _is_a_slip(*guesses[0]),
            "other_length": other_length,
            "other_first_letter": other_first_letter,
            "other_consonants": other_consonants,
        }

    def sides(self, pair: Pair, joiner: str = " ") -> tuple[str, str]:
        """The pair's words in the asked name, and in the listed one."""
        asked = self.asked.words[pair.asked.start : pair.asked.stop]
        listed = self.listed.words[pair.listed.start : pair.listed.stop]
        return joiner.join(asked), joiner.join(listed)

    @property
    def is_reordered(self) -> bool:
        starts = [pair.listed.start for pair in self.pairs]
        return starts != sorted(starts)


def align(asked: Name, listed: Name) -> Alignment:
    """The most alike pair off first."""
    pairs: list[Pair] = []
    asked_free, listed_free = set(range(len(asked.words))), set(range(len(listed.words)))
    for alike, asked_at, listed_at in sorted(_possible_pairs(asked, listed), key=itemgetter(0), reverse=True):
        if asked_free.issuperset(asked_at) and listed_free.issuperset(listed_at):
            asked_free.difference_update(asked_at)
            listed_free.difference_update(listed_at)
            if weight := sum(listed.weights[listed_at.start : listed_at.stop]):
                pairs.append(Pair(alike, asked_at, listed_at, min(_HEAVIEST_PAIR, weight)))
    pairs.sort(key=attrgetter("asked.start"))
    return Alignment(asked, listed, pairs, _left_over(asked, asked_free), _left_over(listed, listed_free))


def _is_a_slip(word: str, listed: str) -> bool:
    return len(listed) >= _LONG_WORD and word[0] == listed[0] and OSA.distance(word, listed) == 1


def _left_over(name: Name, free: set[int]) -> list[int]:
    return [at for at in sorted(free) if word_class(name.words[at], name.kind) != "filler"]


def _possible_pairs(asked: Name, listed: Name) -> Iterator[tuple[float, range, range]]:
    kind, rough = asked.kind, asked.rough != listed.rough
    for at, word in enumerate(asked.words):
        for listed_at, other in enumerate(listed.words):
            if alike := _word_likeness(word, other, kind, rough):
                yield alike, range(at, at + 1), range(listed_at, listed_at + 1)
    for alike, run, at in _runs(asked, listed, rough):
        yield alike, run, range(at, at + 1)
    for alike, run, at in _runs(listed, asked, rough):
        yield alike, range(at, at + 1), run


@lru_cache(maxsize=100_000)
def _word_likeness(word: str, other: str, kind: NameKind, rough: bool) -> float:
    alike = likeness(word, other)
    if alike >= SAME_SOUND:
        return alike
    meanings = standard(word, kind), standard(other, kind)
    if meanings[0] == meanings[1]:
        return _SYNONYM
    if meanings != (word, other):
        alike = max(alike, _SYNONYM * likeness(*meanings))
    if rough and differ_by_unwritten_vowels(word, other):
        return max(alike, _UNWRITTEN_VOWELS)
    if kind == "company" and (_is_short_for(word, other) or _is_short_for(other, word)):
        return max(alike, _ABBREVIATION)
    return alike


def _is_short_for(short: str, full: str) -> bool:
    return full.startswith(short) and len(short) >= 3 and word_class(full, "company") == "generic"


def _same_consonants(word: str, other: str) -> bool:
    return not set(map(consonants, sounds(word))).isdisjoint(map(consonants, sounds(other)))


def _runs(spaced: Name, joined: Name, rough: bool) -> Iterator[tuple[float, range, int]]:
    """Runs of words in one name that the other writes as one word, or as its initials."""
    words, kind = spaced.words, spaced.kind
    for at, word in enumerate(joined.words):
        if word in words:
            continue
        longest = len(word) + 3
        for start, first in enumerate(words[:-1]):
            if len(first) + len(words[start + 1]) <= longest and _may_begin(first, word):
                for end in range(start + 2, min(start + 4, len(words)) + 1):
                    run = words[start:end]
                    if len("".join(run)) > longest:
                        break
                    if alike := _run_likeness(run, word, kind, rough):
                        yield alike, range(start, end), at
            if first[0] == word[0] and kind == "company" and 3 <= len(word) <= 6:
                places = [it for it in range(start, len(words)) if word_class(words[it], kind) != "filler"]
                if "".join([words[it][0] for it in places[: len(word)]]) == word:
                    yield _ACRONYM, range(start, places[len(word) - 1] + 1), at


def _may_begin(first: str, word: str) -> bool:
    return first[0] == word[0] or _first_consonant(first) in ("", _first_consonant(word))


@lru_cache(maxsize=50_000)
def _first_consonant(word: str) -> str:
    return consonants(sound(word))[:1]


def _run_likeness(run: tuple[str, ...], word: str, kind: NameKind, rough: bool) -> float:
    together = "".join(run)
    if together == word:
        return 1.0
    is_unlike = len(together) <= SHORT_RUN or Indel.normalized_similarity(together, word) < _RUN_LETTERS
    if is_unlike and not rough:
        return 0.0
    alike = _word_likeness(together, word, kind, rough)
    # A slip must not be able to swallow a short word whole.
    return alike if alike >= _RUN_TOGETHER and all(alike > likeness(part, word) for part in run) else 0.0
