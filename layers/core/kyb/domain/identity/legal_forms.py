"""A name as plain words, and the legal form among them."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

# Chinese, Japanese and Korean leave no spaces, so each ideograph or syllable is taken as a word.
_SYLLABLE = "[\u3400-\u9fff\uac00-\ud7a3]"
_WORD = re.compile("[a-z0-9]+")
_COMBINING = frozenset({"co", "coop", "corp", "ltd", "pty", "pvt"})
_INITIALS = re.compile(r"\b(?:[a-z][./-])+[a-z]\b")


def words(name: str) -> list[str]:
    """Lower-case ASCII words. `S.A.` is one word, `&` is `and`, and an apostrophe divides nothing."""
    if not name.isascii():
        name = anyascii(re.sub(_SYLLABLE, r" \g<0> ", unicodedata.normalize("NFC", name)))
    text = name.lower().replace("'", "").replace("`", "").replace("&", " and ")
    text = _INITIALS.sub(lambda initials: initials[0][::2], text)
    return _WORD.findall(text)


@lru_cache(maxsize=5000)
def split_legal_form(name: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """The words that are no legal form (there may be none), and the forms under their canonical names."""
    return split_form(words(name))


def split_form(name: Sequence[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    """As `split_legal_form`, for a name that is already in words."""
    parts = _table().parts(list(name))
    end = len(parts)
    while end and parts[end - 1].form and (end == len(parts) or _combines(parts[end - 1], parts[end])):
        end -= 1
    taken = {at for at, part in enumerate(parts) if at >= end or (part.form and not part.ambiguous)}
    if not taken:
        taken = set(range(next((at for at, part in enumerate(parts) if not part.form), 0)))
    rest = tuple(word for at, part in enumerate(parts) if at not in taken for word in part.words)
    return rest, frozenset(parts[at].form for at in taken)


def without_legal_form(name: str) -> str:
    """As it was written, less the words at its end that only spell a legal form."""
    stem, written = split_legal_form(name)[0], name.split()
    starts = (" ".join(written[:end]) for end in range(1, len(written)))
    return next((start.rstrip(",") for start in starts if stem and tuple(words(start)) == stem), name)


def form_ends(name: Sequence[str]) -> list[int]:
    """The places just past each legal form, or run of forms, that follows a word of the name."""
    parts = _table().parts(list(name))
    ends = accumulate(len(part.words) for part in parts)
    is_form = [bool(part.form) for part in parts] + [False]
    return [
        end for at, end in enumerate(ends) if is_form[at] and not is_form[at + 1] and not all(is_form[:at])
    ]


def form_words() -> frozenset[str]:
    """Every word that is used in writing a legal form."""
    return _table().words


@dataclass(slots=True)
class _Part:
    words: list[str]
    form: str = ""
    ambiguous: bool = False


def _combines(part: _Part, following: _Part) -> bool:
    """`Co Ltd` and `AG & Co KG` are forms, but the `Spa` of `Lotus Spa Ltd` is a word."""
    return not part.ambiguous or part.form in _COMBINING or following.words == ["and", "co"]


class _Spellings(NamedTuple):
    """Spellings are kept with no spaces, so `S. A. de C. V.` and `SA de CV` are one."""

    forms: dict[str, str]
    ambiguous: frozenset[str]
    beginnings: frozenset[str]
    words: frozenset[str]

    def parts(self, name: list[str]) -> list[_Part]:
        """Cuts a name into single words and the longest runs that spell a form."""
        parts, at = [], 0
        while at < len(name):
            part, spelling = _Part(name[at : at + 1]), ""
            for end in range(at, len(name)):
                spelling += name[end]
                if spelling not in self.beginnings:
                    break
                if spelling in self.forms:
                    part = _Part(name[at : end + 1], self.forms[spelling], spelling in self.ambiguous)
            parts.append(part)
            at += len(part.words)
        return parts


@cache
def _table() -> _Spellings:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    forms = {"".join(words(text)): form for form, spellings in data["forms"].items() for text in spellings}
    return _Spellings(
        forms=forms,
        ambiguous=frozenset("".join(words(text)) for text in data["ambiguous"]),
        beginnings=frozenset(beginning for spelling in forms for beginning in accumulate(spelling)),
        words=frozenset(word for texts in data["forms"].values() for word in words(" ".join(texts))),
    )
