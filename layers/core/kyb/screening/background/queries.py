"""The forms of a person's name that a search is asked for, since it finds only records with every word."""

import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from kyb.domain.identity.people import name_words

_LONGEST_QUERY = 200
_JOINERS = "-'’"


def short_query(name: str) -> str:
    """The first given name and the surname, since one record has middle names that another lacks."""
    surname, _, given = name.partition(",")
    if given_names := _words(given):
        return _query([given_names[0], *_words(surname)])
    words = _words(surname)
    return _query(words[:1] + words[1:][-1:])


def queries(name: str) -> list[str]:
    """In full and in short, with and without the titles of an office, since one may be a name."""
    words = _untitled(name)
    return [_query(_in_order(name)), _query(words), short_query(name), short_query(" ".join(words))]


def guesses(name: str) -> list[str]:
    """Without what may be a second surname, and without a first word that may be an unknown title."""
    surname, comma, _ = name.replace("-", " ").partition(",")
    words = [word for word in _untitled(name.replace("-", " ")) if len(word) > 1]
    if len(words) < 3 or (comma and len(_words(surname)) == 1):
        return []
    return [_query([words[0], words[-2]]), _query([words[1], words[-1]])]


def _in_order(name: str) -> list[str]:
    """Given names first. Registers write `QUILLON, Ada`."""
    surname, _, given = name.partition(",")
    return [*_words(given), *_words(surname)]


def _untitled(name: str) -> list[str]:
    words = [word for word in _in_order(name) if not _is_title(word, "after")]
    while len(words) > 2 and _is_title(words[0], "before"):
        del words[0]
    return words if len(words) > 1 else _in_order(name)


def _is_title(word: str, place: str) -> bool:
    return set(name_words(word)) <= set(_titles()[place].split())


def _words(text: str) -> list[str]:
    """Nothing that a search could take for an operator."""
    letters = "".join(
        character if unicodedata.category(character)[0] in "LM" or character in _JOINERS else " "
        for character in unicodedata.normalize("NFC", text)
    )
    words = [word for part in letters.split() if (word := part.strip(_JOINERS))]
    # A title can be a surname, as `Lord` is.
    return [word for word in words if name_words(word)] or words


def _query(words: Sequence[str]) -> str:
    """In one case, so that two spellings share a cached reply, and `OR` is a word."""
    return " ".join(words).title()[:_LONGEST_QUERY]


@cache
def _titles() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("titles.toml").read_text(encoding="utf-8"))
