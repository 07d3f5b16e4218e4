"""Whether two names are the same company. Far stricter than screening: `Fund 1` is not `Fund 2`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from kyb.domain.identity.legal_forms import split_legal_form, words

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
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_NUMERAL = re.compile(r"\d+|[ivx]+")
# Names that were copied from the SEC keep its tags, as in `Acme Inc /DE/` or `Acme Corp/NEW`.
_STATE_TAG = re.compile(
    r"(\s|(?<=inc|\sco)|(?<=corp|inc\.)|(?<=company))([/\\]([a-z]{2}|new)[/\\]?\s?){1,2}$"
)
# Old British entries file the article last, as in `QUAY BAKERY LIMITED(THE)`.
_LAST_ARTICLE = re.compile(r"(\s*\(\s*the\s*\)|[\s,]+the)\.?$")
_BEFORE_REMARK = re.compile(
    r"""[\s,;(\[-]+ (?: t\s?/\s?as? | t\.a\. | (?:also\ )? trading\ (?:as|under) | doing\ business\ as
        | d[./]?b[./]?a | [af][./]?k[./]?a | h\.?o\.?d\.?n | also\ known\ as | formerly | previously
        ) (?!\w) .+""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_REMARK = re.compile(r".+\btrading (?:name|style) of\s+", re.IGNORECASE)


def compare_company_names(one: str, other: str) -> Likeness:
    """`same` allows for spelling alone; `variant` also for a legal form or a remark that one side adds."""
    found = {_compare(a, b) for a, b in zip(spellings(one), spellings(other), strict=True)}
    if "same" in found:
        return "same"
    if "variant" in found:
        return "variant"
    bare = legal_name(one), legal_name(other)
    if bare != (one, other) and compare_company_names(*bare) != "different":
        return "variant"
    return "different"


def name_keys(name: str) -> set[str]:
    """Two names that do not compare as `different` have one of these in common."""
    written = {spelt for each in (name, legal_name(name)) for spelt in spellings(each)}
    # With a true form after it, what was taken for one is part of the name.
    stems = (split_legal_form(it)[0] for spelt in written for it in (spelt, f"{spelt} plc"))
    return {_run_together(stem) for stem in stems} - {""}


def legal_name(written: str) -> str:
    """Less a trading or former name that was written beside it, as in `Quay Ltd t/a The Bread Shop`."""
    return _BEFORE_REMARK.sub("", _AFTER_REMARK.sub("", written)) or written


def resemblance(one: str, other: str) -> float:
    """From 0 to 100. Good for ranking what to show a person, never for deciding."""
    from rapidfuzz import fuzz

    a, b = (" ".join(split_legal_form(name)[0]) for name in (one, other))
    return max(fuzz.ratio(a, b), (2 * fuzz.token_set_ratio(a, b) + fuzz.token_sort_ratio(a, b)) / 3)


def spellings(name: str) -> tuple[str, str]:
    """`Müller` is typed as `Muller` and as `Mueller`."""
    lowered = _STATE_TAG.sub("", unicodedata.normalize("NFC", name).lower().strip())
    lowered = _PLUS.sub(" plus ", _CONJUNCTION.sub("&", _LAST_ARTICLE.sub("", lowered)))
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
