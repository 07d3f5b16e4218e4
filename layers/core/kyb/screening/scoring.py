"""Scores two names as evidence against doubt.

Words that pair up are evidence, the more so the rarer they are. Misspellings and words left over are doubt.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kyb.screening.names import Name
from kyb.screening.spelling import SAME_SOUND, abbreviates, consonants, likeness
from kyb.screening.vocabulary import vocabulary

THRESHOLD = 0.8

Weigh = Callable[[str], float]
"""How much a word says about who is meant, from 0 to 1."""

_SYNONYM = 0.98
_ABBREVIATION = 0.9
_ROUGH_SPELLING = 0.87
_FURTHER_GUESS = 0.15
_GUESS_AND_MORE = 0.08
_SHORT_GUESS_ALONE = 0.15
_OTHER_FORM = 0.1
_MISSING_FORM = 0.02
_OTHER_ORDER = 0.03
_MISSING_MIDDLE_NAME = 0.03
_MISSING_OUTER_NAME = 0.3
_INITIAL = 0.12
_SURNAME_ALONE = 0.15


class _Pair(NamedTuple):
    alike: float
    asked: range
    listed: range


def score(asked: Name, listed: Name, weigh: Weigh) -> float:
    """From 0 to 1. At `THRESHOLD` or above, someone should look."""
    if "".join(asked.words) == "".join(listed.words):
        return 1 - _doubt_of_forms(asked, listed)
    pairs = _align(asked, listed)
    weights = [min(1.5, sum(weigh(listed.words[at]) for at in pair.listed)) for pair in pairs]
    evidence = sum(weight * pair.alike for weight, pair in zip(weights, pairs, strict=True))
    if not evidence:
        return 0.0
    doubt = sum(weights) - evidence + _doubt_of_guesses(asked, listed, pairs)
    asked_left = _left_over(asked, [pair.asked for pair in pairs])
    listed_left = _left_over(listed, [pair.listed for pair in pairs])
    if asked.kind == "person":
        doubt += _doubt_of_person(asked, listed, asked_left, listed_left, pairs)
    else:
        doubt += sum(weigh(asked.words[at]) for at in asked_left)
        # With no legal form it is an everyday name, which may well leave out "Technologies".
        generic = frozenset() if asked.forms else vocabulary("company").generic
        doubt += sum(
            weigh(word) / (2 if word in generic else 1) for word in (listed.words[at] for at in listed_left)
        )
        doubt += _OTHER_ORDER * (not _in_order(pairs)) + _doubt_of_forms(asked, listed)
    return evidence / (evidence + doubt)


def _doubt_of_guesses(asked: Name, listed: Name, pairs: list[_Pair]) -> float:
    """One slip is likely. A second, or one in a name that differs in other ways too, is much less so."""
    sure = _ROUGH_SPELLING if asked.rough != listed.rough else 0.9
    guesses = sum(pair.alike < sure for pair in pairs)
    if not guesses:
        return 0.0
    if asked.kind == "person":
        differs = len(asked.words) != len(listed.words) and not _in_order(pairs)
    elif max(len("".join(name.words)) for name in (asked, listed)) <= 5:
        # Tesco and Teaco: short brand names lie one letter apart by chance.
        return _SHORT_GUESS_ALONE
    else:
        differs = _doubt_of_forms(asked, listed) >= _OTHER_FORM or not _in_order(pairs)
    return _FURTHER_GUESS * (guesses - 1) + _GUESS_AND_MORE * differs


def _in_order(pairs: list[_Pair]) -> bool:
    order = [pair.listed.start for pair in sorted(pairs, key=lambda pair: pair.asked.start)]
    return order == sorted(order)


def _align(asked: Name, listed: Name) -> list[_Pair]:
    """Pairs the words off, the most alike first, in any order."""
    pairs: list[_Pair] = []
    asked_free, listed_free = set(range(len(asked.words))), set(range(len(listed.words)))
    for pair in sorted(_possible_pairs(asked, listed), key=lambda pair: -pair.alike):
        if asked_free.issuperset(pair.asked) and listed_free.issuperset(pair.listed):
            pairs.append(pair)
            asked_free.difference_update(pair.asked)
            listed_free.difference_update(pair.listed)
    return pairs


def _possible_pairs(asked: Name, listed: Name) -> Iterator[_Pair]:
    for at, word in enumerate(asked.words):
        for listed_at, other in enumerate(listed.words):
            if alike := _word_likeness(word, other, asked, listed):
                yield _Pair(alike, range(at, at + 1), range(listed_at, listed_at + 1))
    yield from (_Pair(alike, run, single) for alike, run, single in _run_together(asked, listed))
    yield from (_Pair(alike, single, run) for alike, run, single in _run_together(listed, asked))


def _word_likeness(word: str, other: str, asked: Name, listed: Name) -> float:
    known = vocabulary(asked.kind)
    alike = likeness(word, other)
    if word in known.synonyms or other in known.synonyms:
        alike = max(alike, _SYNONYM * likeness(known.standard(word), known.standard(other)))
    if alike >= _ABBREVIATION:
        return alike
    if asked.rough != listed.rough and consonants(word) == consonants(other):
        return _ROUGH_SPELLING
    short, full = sorted((word, other), key=len)
    if full in known.generic and short not in known.generic and abbreviates(short, full):
        return _ABBREVIATION
    return alike


def _run_together(spaced: Name, joined: Name) -> Iterator[tuple[float, range, range]]:
    """Runs of words in one name that the other writes as one: Abdul Aziz and Abdulaziz."""
    for at, word in enumerate(joined.words):
        if word in spaced.words:
            continue
        for start in range(len(spaced.words) - 1):
            for end in range(start + 2, min(start + 4, len(spaced.words)) + 1):
                run = spaced.words[start:end]
                together = "".join(run)
                if len(together) > len(word) + 2:
                    break
                alike = likeness(together, word)
                if spaced.rough != joined.rough and consonants(together) == consonants(word):
                    alike = max(alike, _ROUGH_SPELLING)
                # A slip must not be able to swallow a short word whole.
                enough = _ROUGH_SPELLING if min(map(len, run)) > 2 or spaced.kind == "person" else 1
                if alike >= enough and alike > max(likeness(part, word) for part in run):
                    yield alike, range(start, end), range(at, at + 1)


def _left_over(name: Name, paired: list[range]) -> list[int]:
    """The places of words with no partner, apart from fillers and repeats."""
    accounted_for = {name.words[at] for run in paired for at in run if name.kind == "company"}
    fillers = vocabulary(name.kind).fillers
    return [
        at
        for at, word in enumerate(name.words)
        if not any(at in run for run in paired) and word not in fillers and word not in accounted_for
    ]


def _doubt_of_forms(asked: Name, listed: Name) -> float:
    if asked.forms and listed.forms:
        return _OTHER_FORM * asked.forms.isdisjoint(listed.forms)
    return _MISSING_FORM * (asked.forms != listed.forms)


def _doubt_of_person(
    asked: Name, listed: Name, asked_left: list[int], listed_left: list[int], pairs: list[_Pair]
) -> float:
    """Either name may leave words out, but two names that each have a word of their own are two people."""
    initials = 0
    for at in list(asked_left):
        for listed_at in listed_left:
            if _is_initial(asked, at, listed, listed_at) or _is_initial(listed, listed_at, asked, at):
                asked_left.remove(at)
                listed_left.remove(listed_at)
                initials += 1
                break
    if asked_left and listed_left:
        return float("inf")
    known = vocabulary("person")
    # A title that both names have may be what the person goes by, as in Haji Noor.
    fillers = known.fillers - known.titles.intersection(asked.words, listed.words)
    paired = sum(word not in fillers for word in listed.words) - len(listed_left) - initials
    if paired < 2 and not initials and (asked_left or listed_left):
        is_surname = pairs[0].alike >= SAME_SOUND and pairs[0].listed.start >= listed.surname_at
        return _SURNAME_ALONE if is_surname and not asked_left else float("inf")
    longer, missing = (asked, asked_left) if asked_left else (listed, listed_left)
    first = next(at for at, word in enumerate(longer.words) if word not in fillers)
    return (_INITIAL if paired < 2 else _MISSING_MIDDLE_NAME) * initials + sum(
        _MISSING_MIDDLE_NAME if first < at < longer.surname_at else _MISSING_OUTER_NAME for at in missing
    )


def _is_initial(name: Name, at: int, full: Name, full_at: int) -> bool:
    return name.words[at] == full.words[full_at][0] and full_at < full.surname_at
