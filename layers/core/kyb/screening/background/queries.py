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
    return _short(*_parts(name))


def queries(name: str) -> list[str]:
    """In full and in short, as it is written and without the titles of an office."""
    given, rest = _parts(name)
    return [
        query
        for parts in ((given, rest), _untitled(given, rest))
        for query in (_query([*parts[0], *parts[1]]), _short(*parts))
    ]


def guesses(name: str) -> list[str]:
    """Without what may be a second surname, and without a first word that may be an unknown title."""
    given, rest = _untitled(*_parts(name))
    if not given:
        given, rest = rest[:1], rest[1:]
    later = [part for word in rest for part in word.split("-") if len(part) > 1]
    if len(later) < 2:
        return []
    found = [_query([given[0], later[-2]])]
    if len(rest) > 1 and "," not in name:
        found.append(_query([rest[0], rest[-1]]))
    return found


def _parts(name: str) -> tuple[list[str], list[str]]:
    """The given names, where a comma tells them as in `QUILLON, Ada`, and the other words."""
    surname, _, given = name.partition(",")
    return _words(given), _words(surname)


def _untitled(given: list[str], rest: list[str]) -> tuple[list[str], list[str]]:
    """A given name and a surname always stay. The comma of `Ada Quillon, MP` tells no given name."""
    while len(given) + len(rest) > 2:
        if given and _is_title(given[-1], "after"):
            given = given[:-1]
        elif given and _is_title(given[0], "before"):
            given = given[1:]
        elif len(rest) > 1 and _is_title(rest[-1], "after"):
            rest = rest[:-1]
        elif len(rest) > 1 and _is_title(rest[0], "before"):
            rest = rest[1:]
        else:
            break
    return given, rest


def _is_title(word: str, place: str) -> bool:
    return set(name_words(word)) <= set(_titles()[place].split())


def _short(given: Sequence[str], rest: Sequence[str]) -> str:
    return _query([given[0], *rest] if given else [*rest[:1], *rest[1:][-1:]])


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
