"""Finds the register that a corporate party's number belongs to, from the free text filed beside it."""

import re
import tomllib
from functools import cache
from pathlib import Path

from anyascii import anyascii

from kyb.domain.country import parse_jurisdiction, within
from kyb.sources.fields import Row

_LONGEST_NAME_WORDS = 5
_MOST_WORDS = 40


def register_of(identification: Row) -> str | None:
    """None unless every place named agrees: in the wrong register, a number is another company's."""
    register = [identification.get(field) or "" for field in ("country_registered", "place_registered")]
    law = identification.get("legal_authority") or ""
    places = {place for text in (*register, law) for place in _places_in(text)}
    if not places:
        # Gibraltar's register has this name too, so it counts only where no place is named.
        return "GB" if any("companies house" in text.lower() for text in register) else None
    narrowest = max(places, key=len)
    return narrowest if all(within(place, narrowest) for place in places) else None


def _places_in(text: str) -> list[str]:
    """The longest name wins, so that New Jersey is not Jersey."""
    words = re.findall(r"[a-z]+", anyascii(text).lower().replace(".", ""))[:_MOST_WORDS]
    places = []
    while words:
        for length in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            if place := _place_named(" ".join(words[:length])):
                places.append(place)
                break
        words = words[length:]
    return places


def _place_named(name: str) -> str | None:
    if place := _other_names().get(name):
        return place
    # Codes are not read: "DE" is Delaware as often as Germany, and "and" is not Andorra.
    is_name = any(len(word) > 3 for word in name.split())
    return parse_jurisdiction(name) if is_name else None


@cache
def _other_names() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
    return {name: place for place, names in table.items() for name in names}
