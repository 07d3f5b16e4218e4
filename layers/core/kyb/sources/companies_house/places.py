"""Finds places in the free text that filers write: a number's register, a residence and an address."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from kyb.domain.identity.country import parse_jurisdiction, within
from kyb.sources.fields import Row

_LONGEST_NAME_WORDS = 7
_MOST_WORDS = 40
_BRITISH_ACT = re.compile(
    r"compan(ies|y|y's) acts?\W*(of )?(2006|198[59]|1948)|(partnerships?|llp) act\W*2000|\benglish law"
)


def register_of(identification: Row) -> str | None:
    """None unless every place named agrees: in the wrong register, a number is another company's."""
    country, register, law = (
        str(identification.get(field) or "").lower()
        for field in ("country_registered", "place_registered", "legal_authority")
    )
    places = {place for text in (country, register, law) for place in _places_in(text)}
    # Gibraltar's register and the Isle of Man's act have these names too, so they count only alone.
    if not places and ("companies house" in (country or register) or _BRITISH_ACT.search(law)):
        places = {"GB"}
    # The islands are not in the United Kingdom, whatever is filed beside them.
    if not places or ("GB" in places and "channel islands" in f"{country} {register} {law}"):
        return None
    narrowest = max(places, key=len)
    return narrowest if all(within(place, narrowest) for place in places) else None


def place_of(*texts: object) -> str | None:
    """The place that the first telling text names. One abroad goes before the United Kingdom."""
    places = next(filter(None, (_places_in(str(text or "").lower()) for text in texts)), [])
    return max(places, key=lambda place: (place != "GB", len(place)), default=None)


def place_of_address(address: object) -> str | None:
    """Streets are not read: many in Britain are named after Sevastopol."""
    if not isinstance(address, dict):
        return None
    town = f"{address.get('locality') or ''}, {address.get('region') or ''}"
    country, by_town = place_of(address.get("country")), place_of(town)
    # Occupied Ukraine is filed under either country.
    if country in ("UA", "RU") and by_town and by_town.startswith("UA-"):
        return by_town
    if country or address.get("country"):
        return country
    # Without a country, an address is mostly British, and Holland may be the one in Lincolnshire.
    return None if _has_british_postcode(address) else by_town


def filed_names() -> dict[str, str]:
    """The place of each name that filers write."""
    return _gazetteer().places


def _has_british_postcode(address: Row) -> bool:
    return re.fullmatch(r"[A-Z]{1,2}\d\w? ?\d[A-Z]{2}", str(address.get("postal_code")).upper()) is not None


def _places_in(text: str) -> list[str]:
    """The longest name wins, so that New Jersey is not Jersey."""
    words = re.findall(r"[a-z]+", re.sub("[.']", "", anyascii(text)))[:_MOST_WORDS]
    places = []
    while words:
        for length in range(min(_LONGEST_NAME_WORDS, len(words)), 0, -1):
            if place := _place_named(" ".join(words[:length])):
                places.append(place)
                break
        words = words[length:]
    return places


def _place_named(name: str) -> str | None:
    known = _gazetteer()
    if place := known.places.get(name):
        return place
    # Codes are not read: "DE" is Delaware as often as Germany, and "and" is not Andorra.
    if any(len(word) > 3 for word in name.split()) and (place := parse_jurisdiction(name)):
        return place
    from rapidfuzz.distance import OSA

    meant = next((right for right in known.often_mistyped if OSA.distance(name, right) <= 1), None)
    return _place_named(meant) if meant else None


class _Gazetteer(NamedTuple):
    places: dict[str, str]
    often_mistyped: list[str]


@cache
def _gazetteer() -> _Gazetteer:
    table = tomllib.loads(Path(__file__).with_name("places.toml").read_text(encoding="utf-8"))
    often_mistyped = table.pop("often_mistyped")
    return _Gazetteer({name: place for place, names in table.items() for name in names}, often_mistyped)
