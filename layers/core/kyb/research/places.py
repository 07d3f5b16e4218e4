"""The countries that a text mentions."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import iso3166

from kyb.research.text import plain


def countries_in(words: str) -> set[str]:
    """Takes `plain` text."""
    return {_places()[place] for place in place_pattern().findall(words)}


@cache
def place_pattern() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(_places(), key=len, reverse=True))})\b")


@cache
def _places() -> dict[str, str]:
    everyday = tomllib.loads((files("kyb.research") / "places.toml").read_text("utf-8"))
    return {
        plain(place): country.alpha2
        for country in iso3166.countries
        for place in (country.name, *everyday.get(country.alpha2, "").split(","))
        if place
    }
