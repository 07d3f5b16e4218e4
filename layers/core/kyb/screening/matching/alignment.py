"""Pairs off the words of two names, in any order."""

from collections.abc import Iterator
from functools import lru_cache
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

Signs = dict[str, float]
"""How strongly each sign shows. One that is either there or not counts as 1 or 0."""


class Pair(NamedTuple):
    alike: float
    asked: range
    listed: range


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

    def weight(self, pair: Pair) -> float:
        return min(1.5, sum(self.listed.weights[pair.listed.start : pair.listed.stop]))

    def length(self, pair: Pair) -> int:
        return sum(map(len, self.listed.words[pair.listed.start : pair.listed.stop]))

    @property
    def evidence(self) -> float:
        return sum(map(self.weight, self.pairs))

    def spelling_signs(self) -> Signs:
        """The signs that count for people and for companies alike."""
        guesses = [self.sides(pair, joiner="") for pair in self.pairs if pair.alike < SURE]
        is_complete = not self.asked_left and not self.listed_left
        return {
            "sure_weight": min(2, sum(self.weight(pair) for pair in self.pairs if pair.alike >= SAME_SOUND)),
            "other_length": sum(abs(len(sound(word)) - len(sound(listed))) > 1 for word, listed in guesses),
            "same_sound": is_complete and all(pair.alike >= SAME_SOUND for pair in self.pairs),
            "one_slip": is_complete and len(guesses) == 1 and _is_a_slip(*guesses[0]),
            "other_first_letter": sum(sound(word)[:1] != sound(listed)[:1] for word, listed in guesses),
            "other_consonants": sum(
                not _same_consonants(*guess) and not _is_a_slip(*guess) for guess in guesses
            ),
        }

    def sides(self, pair: Pair, joiner: str = " ") -> tuple[str, str]:
        """The pair's words in the asked name, and in the listed one."""
        asked, listed = self.asked.words, self.listed.words
        return joiner.join(asked[at] for at in pair.asked), joiner.join(listed[at] for at in pair.listed)

    @property
    def turns(self) -> int:
        """How often the listed name's order is broken. A surname or a brand moved to the front is once."""
        starts = [pair.listed.start for pair in self.pairs]
        return sum(1 for at in range(1, len(starts)) if starts[at] < starts[at - 1])


def align(asked: Name, listed: Name) -> Alignment:
    """The most alike pair off first."""
    pairs: list[Pair] = []
    asked_free, listed_free = set(range(len(asked.words))), set(range(len(listed.words)))
    for pair in sorted(_possible_pairs(asked, listed), key=lambda pair: -pair.alike):
        if asked_free.issuperset(pair.asked) and listed_free.issuperset(pair.listed):
            pairs.append(pair)
            asked_free.difference_update(pair.asked)
            listed_free.difference_update(pair.listed)
    telling = [pair for pair in pairs if any(listed.weights[at] for at in pair.listed)]
    telling.sort(key=lambda pair: pair.asked.start)
    return Alignment(asked, listed, telling, _left_over(asked, asked_free), _left_over(listed, listed_free))


def _is_a_slip(word: str, listed: str) -> bool:
    return len(listed) >= _LONG_WORD and word[0] == listed[0] and OSA.distance(word, listed) == 1


def _left_over(name: Name, free: set[int]) -> list[int]:
    return [at for at in sorted(free) if word_class(name.words[at], name.kind) != "filler"]


def _possible_pairs(asked: Name, listed: Name) -> Iterator[Pair]:
    rough = asked.rough != listed.rough
    for at, word in enumerate(asked.words):
        for listed_at, other in enumerate(listed.words):
            if alike := _word_likeness(word, other, asked.kind, rough):
                yield Pair(alike, range(at, at + 1), range(listed_at, listed_at + 1))
    yield from (Pair(alike, run, single) for alike, run, single in _runs(asked, listed, rough))
    yield from (Pair(alike, single, run) for alike, run, single in _runs(listed, asked, rough))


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
    short, full = sorted((word, other), key=len)
    if (
        kind == "company"
        and len(short) >= 3
        and full.startswith(short)
        and word_class(full, kind) == "generic"
    ):
        return max(alike, _ABBREVIATION)
    return alike


def _same_consonants(word: str, other: str) -> bool:
    return not set(map(consonants, sounds(word))).isdisjoint(map(consonants, sounds(other)))


def _runs(spaced: Name, joined: Name, rough: bool) -> Iterator[tuple[float, range, range]]:
    """Runs of words in one name that the other writes as one word, or as its initials."""
    for at, word in enumerate(joined.words):
        if word in spaced.words:
            continue
        for alike, run in _runs_for(word, spaced.words, spaced.kind, rough):
            yield alike, run, range(at, at + 1)


def _runs_for(
    word: str, spaced: tuple[str, ...], kind: NameKind, rough: bool
) -> Iterator[tuple[float, range]]:
    for start, first in enumerate(spaced[:-1]):
        if first[0] != word[0] and _first_consonant(first) not in ("", _first_consonant(word)):
            continue
        for end in range(start + 2, min(start + 4, len(spaced)) + 1):
            run = spaced[start:end]
            if sum(map(len, run)) > len(word) + 3:
                break
            if alike := _run_likeness(run, word, kind, rough):
                yield alike, range(start, end)
        if kind == "company" and 3 <= len(word) <= 6 and first[0] == word[0]:
            places = [at for at in range(start, len(spaced)) if word_class(spaced[at], kind) != "filler"]
            if "".join(spaced[at][0] for at in places[: len(word)]) == word:
                yield _ACRONYM, range(start, places[len(word) - 1] + 1)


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
    best_part = max(likeness(part, word) for part in run)
    return alike if alike >= _RUN_TOGETHER and alike > best_part else 0.0
