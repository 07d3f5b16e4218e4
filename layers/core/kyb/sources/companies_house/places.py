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
    country, register, law = (
        (identification.get(field) or "").lower()
        for field in ("country_registered", "place_registered", "legal_authority")
    )
    places = {place for text in (country, register, law) for place in _places_in(text)}
    # Gibraltar's register has this name too, so it counts only where no country is given.
    if not places and "companies house" in (country or register):
        return "GB"
    # The islands are not in the United Kingdom, whatever is filed beside them.
    if not places or ("GB" in places and "channel islands" in f"{country} {register} {law}"):
        return None
    narrowest = max(places, key=len)
    return narrowest if all(within(place, narrowest) for place in places) else None


def _places_in(text: str) -> list[str]:
    """The longest name wins, so that New Jersey is not Jersey."""
    words = re.findall(r"[a-z]+", anyascii(text).replace(".", ""))[:_MOST_WORDS]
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
