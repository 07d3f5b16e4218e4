"""Finds where an address is, as a person types it on one line: in any order, with or without its country."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kyb.domain.identity.country import country_of, english_names, parse_jurisdiction
from kyb.sources.companies_house.places import filed_names
from kyb.sources.country_names import local_names

_BREAK = ","
_SEPARATOR = re.compile(r"[,;،、/|()]|\s[-\u2013\u2014]\s")
# Chinese and Korean put no space after a name, so each of their characters is a word.
_WORD = r"[\u3400-\u9fff\uac00-\ud7af]|\d+|[^\W\d_\u3400-\u9fff\uac00-\ud7af]+"
_BRITISH_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}\b", re.IGNORECASE)
_ARABIC_AS_PERSIAN = str.maketrans("يك", "یک")
_LONGEST_NAME_WORDS = 12

Name = tuple[str, ...]


class _Gazetteer(NamedTuple):
    places: dict[Name, str]
    namesakes: set[Name]


class _Mention(NamedTuple):
    place: str
    name: Name
    start: int
    end: int


def places_of(address: str) -> list[str]:
    """The countries and regions that it is in. A street's name and a namesake abroad are neither."""
    words = _words(_BRITISH_POSTCODE.sub(", United Kingdom, ", address))
    found = [mention for mention in _mentions(words) if not _names_a_street(mention, words)]
    placed = {at for mention in found for at in range(mention.start, mention.end)}
    unknown = {at for at, word in enumerate(words) if at not in placed and _is_word(word)}

    def stands_alone(mention: _Mention) -> bool:
        return unknown.isdisjoint(_part(words, mention.start))

    def is_plausible(mention: _Mention) -> bool:
        if stands_alone(mention):
            return True
        if _is_code(mention.name):
            return not any(map(_is_word, words[mention.end :]))
        part = _part(words, mention.start)
        before = words[mention.start - 1] if mention.start else _BREAK
        if mention.end == part.stop and (before.isdigit() or _is_street_word(before)):
            return True
        # In "Tehran Grill, Todmorden", the town is still to come.
        later_parts = {_part(words, at) for at in unknown if at > part.stop}
        return all(any(_is_street_word(words[at]) for at in later) for later in later_parts)

    mentions = [mention for mention in found if is_plausible(mention)]
    sure = [it for it in mentions if stands_alone(it) and it.name not in _gazetteer().namesakes]
    places = [it.place for it in mentions if not _is_overruled(it, mentions, sure)]
    # A region says all that its country does, and occupied Ukraine is written under Russia too.
    implied = {country_of(place) for place in places if "-" in place}
    if "UA" in implied:
        implied.add("RU")
    return [place for place in dict.fromkeys(places) if place not in implied]


def places_named(prose: str) -> Iterator[str]:
    """Without codes and the towns that have namesakes, which in prose are an IRA, a Shiraz or a cub."""
    words = _words(prose)
    for mention in _mentions(words):
        written = " ".join(mention.name)
        is_short = written.isascii() and len(written) <= 3
        is_town = "-" not in mention.place and not parse_jurisdiction(written)
        is_doubtful = is_short or (is_town and mention.name in _gazetteer().namesakes)
        if not (is_doubtful or _names_a_street(mention, words)):
            yield mention.place


def _is_overruled(mention: _Mention, mentions: Sequence[_Mention], sure: Sequence[_Mention]) -> bool:
    """A doubtful name gives way to another country, unless a second name bears it out."""
    if mention in sure and not _is_code(mention.name):
        return False
    others = [other for other in mentions if other.name != mention.name]
    if any(_agree(mention.place, other.place) for other in others):
        return False
    return any(other in sure or other.start > mention.start for other in others)


def _agree(place: str, other: str) -> bool:
    return country_of(place) == country_of(other) or (place.startswith("UA-") and other == "RU")


def _mentions(words: Sequence[str]) -> Iterator[_Mention]:
    """The longest name wins. One may hold a comma, as "Korea, North" does."""
    places = _gazetteer().places
    left = [at for at, word in enumerate(words) if word != _BREAK]
    while left:
        for length in range(min(_LONGEST_NAME_WORDS, len(left)), 0, -1):
            name = tuple(words[at] for at in left[:length])
            if name in places:
                yield _Mention(places[name], name, left[0], left[length - 1] + 1)
                break
        left = left[length:]


def _names_a_street(mention: _Mention, words: Sequence[str]) -> bool:
    leading, trailing = _vocabulary("street_words_before"), _vocabulary("street_words_after")
    second_before, before = (_BREAK, _BREAK, *words[: mention.start])[-2:]
    after, second_after = (*words[mention.end :], _BREAK, _BREAK)[:2]
    # In "Valiasr Avenue Tehran" and "Симферополь улица Ленина", the street has another name.
    is_led = before in leading and not (before in trailing and _is_word(second_before))
    is_trailed = after in trailing or (after in leading and not _is_word(second_after))
    return is_led or is_trailed


def _part(words: Sequence[str], at: int) -> range:
    """The positions between the commas on either side."""
    breaks = [-1, *(position for position, word in enumerate(words) if word == _BREAK), len(words)]
    return range(max(it for it in breaks if it < at) + 1, min(it for it in breaks if it > at))


def _is_word(word: str) -> bool:
    return word != _BREAK and not word.isdigit()


def _is_street_word(word: str) -> bool:
    return word in _vocabulary("street_words_before") or word in _vocabulary("street_words_after")


def _is_code(name: Name) -> bool:
    return len(name) == 1 and len(name[0]) == 2


def _words(text: str) -> list[str]:
    return [word for word in _split(text) if word not in _vocabulary("fillers")]


def _split(text: str) -> list[str]:
    """In their own script, since Persian in Latin letters has no vowels to tell its names apart by."""
    letters = (
        it for it in unicodedata.normalize("NFKD", text) if not unicodedata.category(it).startswith("M")
    )
    bare = unicodedata.normalize("NFC", "".join(letters)).casefold().translate(_ARABIC_AS_PERSIAN)
    parts = _SEPARATOR.split(re.sub("['\u2019]", "", bare))
    return [word for part in parts for word in (*re.findall(_WORD, part), _BREAK)]


def _name(text: str) -> Name:
    return tuple(word for word in _words(text) if word != _BREAK)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _vocabulary(kind: str) -> frozenset[str]:
    return frozenset(_split(_table()[kind])) - {_BREAK}


@cache
def _gazetteer() -> _Gazetteer:
    filed = filed_names()
    states = {place[3:]: "US" for place in filed.values() if place.startswith("US-")}
    towns = {name: place for place, names in _table()["places"].items() for name in names.split(",")}
    names = states | english_names() | local_names() | filed | towns
    namesakes = {_name(name) for name in _table()["namesakes"].split(",")}
    return _Gazetteer({_name(name): place for name, place in names.items()}, namesakes)
