"""Whether two names are the same person, and whether a name is a person's at all."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.identity.names import spellings

_SHORTEST_MISTYPED_WORD = 5
_INITIAL = re.compile(r"(?<![^\s.,])\w(?![^\s.,])")


def same_person_name(one: str, other: str) -> bool:
    """Allows for word order, titles, everyday forms, and middle names that are left out or are initials."""
    return any(
        _is_within(a, b) or _is_within(b, a) for a, b in zip(_readings(one), _readings(other), strict=True)
    )


def similar_person_name(one: str, other: str) -> bool:
    """Also allows for an initial, a shortened given name or a slip. It needs a birth date to bear it out."""
    a, b = _readings(one)[0], _readings(other)[0]
    if len(a) < 2 or len(b) < 2:
        return False
    if a[-1] == b[-1]:
        return a[0].startswith(b[0]) or b[0].startswith(a[0]) or _is_slip(a[0], b[0])
    return _same_given_name(a[0], b[0]) and _is_slip(a[-1], b[-1])


def fits_initials(short: str, full: str) -> bool:
    """Whether `N. J. Lee` or `Lee N` can be `Nell Lee`. It can be her brother too."""
    initials, surnames = _INITIAL.findall(short), name_words(_INITIAL.sub("", short).replace(",", " "))
    given, *rest = name_words(full) or [""]
    return bool(initials and surnames) and set(surnames) <= set(rest) and words(initials[0]) == [given[:1]]


def birth_dates_fit(one: str | None, other: str | None) -> bool:
    """A register may withhold the day or the month. A date that is missing fits any."""
    shorter, longer = sorted((one or "", other or ""), key=len)
    return longer.startswith(shorter)


def name_words(name: str) -> list[str]:
    """Without titles."""
    return _readings(name)[0]


def name_pairs(name: str) -> list[tuple[str, ...]]:
    """Two spellings of one person's name nearly always have one of these sorted pairs of words in common.

    A first or a middle name may be left out, and the surname may come first.
    """
    pairs = set()
    for first, *rest in filter(None, _readings(name)):
        in_full = [formal for formal, form in _knowledge().everyday_forms if form == first]
        pairs |= {(given, word) for given in (first, *in_full) for word in (*rest[:1], *rest[-1:])}
        if len(rest) > 1:
            pairs.add((rest[0], rest[-1]))
    return sorted({tuple(sorted(pair)) for pair in pairs})


def is_personal(name: str) -> bool:
    """False for `Merrow Nominees Limited` or `Unknown`, whatever it was filed as."""
    known, written = _knowledge(), _readings(name)[0]
    if known.not_personal.intersection(written) or known.not_surnames.intersection(written[-1:]):
        return False
    if known.not_given_names.intersection(written[:1]) or known.marks.intersection(name.lower().split()):
        return False
    if any(word.endswith(known.not_personal_endings) for word in written):
        return False
    # Between two words, only a form that cannot be a name counts: `GmbH` does, and `Sa` does not.
    if split_legal_form(f"first {name} last")[1]:
        return False
    *before, last = name.split() or [""]
    is_dotted = re.fullmatch(r"(\w\.){2,}\w?", last) is not None
    stands_out = is_dotted or (last.isupper() and not name.isupper())
    return not (before and stands_out and split_legal_form(f"first {last}")[1])


def is_full_name(name: str) -> bool:
    """False for `N. H.`, `Mr Ivanov` or `O*** D*******`, which could be anybody's."""
    written = name_words(name)
    if re.search(r"[*•?_#…]|\.\.\.|(?i:xxx)", name):
        return False
    # Some scripts put no space between the names.
    is_unspaced = any(unicodedata.east_asian_width(character) == "W" for character in name)
    return is_unspaced or (len(written) > 1 and any(len(word) > 1 for word in written))


def fits_mask(name: str, mask: str) -> bool:
    """Whether `Jan Kowalski` can be `J** M**** K*******`. Only a middle name may be left out."""
    hidden = [_shape(word) for word in mask.split()]
    surname, _, given = unicodedata.normalize("NFC", name).partition(",")
    written = f"{given} {surname}"
    # A double surname is masked as one word or as two.
    for parts in (written.split(), written.replace("-", " ").split()):
        shapes = [_shape(word) for word in parts if word.lower().rstrip(".") not in _knowledge().titles]
        if len(shapes) < 2 or len(hidden) < 2:
            continue
        surname_last = [*shapes[1:], shapes[0]]
        if any(_fills(order, hidden) for order in (shapes, surname_last)):
            return True
    return False


def _shape(word: str) -> tuple[str, int]:
    return anyascii(word[0]).lower(), len(word)


def _fills(shapes: list[tuple[str, int]], hidden: list[tuple[str, int]]) -> bool:
    return (shapes[0], shapes[-1]) == (hidden[0], hidden[-1]) and set(shapes[1:-1]) <= set(hidden[1:-1])


def _readings(name: str) -> list[list[str]]:
    """The words of each spelling, given names first. Registers write `SURNAME, Given names`."""
    parts = (spelling.partition(",") for spelling in spellings(name))
    return [
        [word for word in words(f"{given} {surname}") if word not in _knowledge().titles]
        for surname, _, given in parts
    ]


def _is_within(shorter: list[str], longer: list[str]) -> bool:
    if sorted(shorter) == sorted(longer):
        return bool(shorter)
    in_full = [word for word in shorter if len(word) > 1]
    if len(in_full) < 2:
        return False
    # Only the first word may be an everyday form: Jack is also a surname.
    in_full[0] = next((word for word in longer[:-1] if _same_given_name(in_full[0], word)), in_full[0])
    others = [word for word in longer if word not in in_full]
    initials_agree = all(any(word[0] == letter for word in others) for letter in shorter if len(letter) == 1)
    return set(in_full) <= set(longer) and initials_agree


def _same_given_name(one: str, other: str) -> bool:
    everyday = _knowledge().everyday_forms
    return one == other or (one, other) in everyday or (other, one) in everyday


def _is_slip(one: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    return max(len(one), len(other)) >= _SHORTEST_MISTYPED_WORD and OSA.distance(one, other) <= 1


class _Knowledge(NamedTuple):
    titles: frozenset[str]
    not_personal: frozenset[str]
    not_personal_endings: tuple[str, ...]
    not_surnames: frozenset[str]
    not_given_names: frozenset[str]
    marks: frozenset[str]
    everyday_forms: frozenset[tuple[str, str]]


@cache
def _knowledge() -> _Knowledge:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    lines = (line.split() for line in data["given_names"].splitlines())
    return _Knowledge(
        titles=frozenset(data["titles"]),
        not_personal=frozenset(data["not_personal"]),
        not_personal_endings=tuple(data["not_personal_endings"]),
        not_surnames=frozenset(data["not_surnames"]),
        not_given_names=frozenset(data["not_given_names"]),
        marks=frozenset(data["marks"]),
        everyday_forms=frozenset((name, form) for name, *forms in lines for form in forms),
    )
