"""Whether two names are the same party. Far stricter than screening: `Fund 1` is not `Fund 2`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from rapidfuzz import fuzz

from kyb.domain.legal_forms import split_legal_form, words

Likeness = Literal["same", "variant", "different"]

_ABBREVIATIONS = {
    "assoc": "associates",
    "bros": "brothers",
    "grp": "group",
    "hldgs": "holdings",
    "intl": "international",
    "mfg": "manufacturing",
    "mgmt": "management",
    "natl": "national",
    "st": "saint",
    "svcs": "services",
}
_FILLERS = frozenset({"the", "and"})
_CONJUNCTION = re.compile(r"(?<=\s)(et|und|og|och|\+)(?=\s)")
_PLUS = re.compile(r"\+(?!\w)")
_ALSO_WORDS = frozenset({"co", "corp"})
"""Forms that can end a name that goes on to its true form, as in `Smith & Co Ltd`."""
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "dame", "mme", "lord", "lady"})
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_NUMERAL = re.compile(r"\d+|[ivx]+")
# The SEC writes the state after a name, as in `Acme Inc /DE/`.
_STATE_TAG = re.compile(r"\s[/\\][a-z]{2}[/\\]?$")


def compare_company_names(one: str, other: str) -> Likeness:
    """`same` allows for spelling alone; `variant` also for a legal form that one side leaves out."""
    found: set[Likeness] = {_compare(a, b) for a, b in zip(_spellings(one), _spellings(other), strict=True)}
    return "same" if "same" in found else "variant" if "variant" in found else "different"


def resemblance(one: str, other: str) -> float:
    """From 0 to 100. Good for ranking what to show a person, never for deciding."""
    a, b = (" ".join(split_legal_form(name)[0]) for name in (one, other))
    return max(fuzz.ratio(a, b), (2 * fuzz.token_set_ratio(a, b) + fuzz.token_sort_ratio(a, b)) / 3)


def same_person_name(one: str, other: str) -> bool:
    """Allows for word order, titles and middle names that one side leaves out or gives as initials."""
    return any(
        _same_person(*sorted((_personal_words(a), _personal_words(b)), key=lambda name: len(" ".join(name))))
        for a, b in zip(_spellings(one), _spellings(other), strict=True)
    )


def _spellings(name: str) -> tuple[str, str]:
    """`Müller` is typed as `Muller` and as `Mueller`."""
    lowered = _STATE_TAG.sub("", unicodedata.normalize("NFC", name).lower().strip())
    lowered = _PLUS.sub(" plus ", _CONJUNCTION.sub("&", lowered))
    return lowered, lowered.translate(_SPELLED_OUT)


def _compare(one: str, other: str) -> Likeness:
    (words_a, forms_a), (words_b, forms_b) = split_legal_form(one), split_legal_form(other)
    a, b = _run_together(words_a), _run_together(words_b)
    if not a or not b:
        return "same" if one.split() == other.split() else "different"
    if _unwritten(one) != _unwritten(other):
        return "different"
    if a != b:
        # What was taken for a form may be part of the name: `AG Barr` is `AG Barr plc`.
        whole_a, whole_b = _run_together(words(one)), _run_together(words(other))
        return "variant" if whole_a == b or whole_b == a else "different"
    if forms_a == forms_b:
        return "same"
    fewer, more = sorted((forms_a, forms_b), key=len)
    return "variant" if fewer < more and fewer <= _ALSO_WORDS else "different"


def _run_together(name: Sequence[str]) -> str:
    """Spacing is spelling (`Wal Mart`), except between numerals (`1 2` is not `12`)."""
    kept = [_ABBREVIATIONS.get(word, word) for word in name if word not in _FILLERS]
    return "".join(
        f" {word}" if _NUMERAL.fullmatch(word) and _NUMERAL.fullmatch(before) else word
        for before, word in zip(["", *kept], kept, strict=False)
    )


def _unwritten(name: str) -> set[str]:
    """Ideographs, which transliteration would merge with every other one that sounds alike."""
    return {character for character in name if "\u3400" <= character <= "\u9fff"}


def _personal_words(name: str) -> list[str]:
    # Registers write `SURNAME, Given names`.
    surname, _, given = name.partition(",")
    return [word for word in words(f"{given} {surname}") if word not in _TITLES]


def _same_person(shorter: list[str], longer: list[str]) -> bool:
    if sorted(shorter) == sorted(longer):
        return bool(shorter)
    in_full = [word for word in shorter if len(word) > 1]
    others = [word for word in longer if word not in in_full]
    initials_agree = all(any(word[0] == letter for word in others) for letter in shorter if len(letter) == 1)
    return len(in_full) >= 2 and set(in_full) <= set(longer) and initials_agree
