"""Jurisdictions as people type them: `GB`, `uk`, `United Kingdom`, `US-DE`, `us_de`."""

import re
from functools import cache

import iso3166
from anyascii import anyascii

LOCALLY_NUMBERED = frozenset({"AE", "CA", "DE", "MX", "US"})
"""Here each court, state or emirate gives out the same company numbers."""

_EVERYDAY_NAMES = {
    "AE": "UAE",
    "BO": "Bolivia",
    "BN": "Brunei",
    "CD": "Democratic Republic of the Congo, Democratic Republic of Congo, DR Congo, DRC",
    "CI": "Ivory Coast",
    "CV": "Cape Verde",
    "CZ": "Czech Republic",
    "DE": "Deutschland",
    "ES": "Espana",
    "GB": "UK, United Kingdom, Great Britain, England, Scotland, Wales, Northern Ireland, England and Wales",
    "GR": "EL",
    "IE": "Republic of Ireland",
    "IR": "Iran, Islamic Republic of Iran",
    "IT": "Italia",
    "KP": "North Korea, Korea North, DPRK, DPR Korea, Democratic People's Republic of Korea",
    "KR": "South Korea, Republic of Korea",
    "LA": "Laos",
    "MD": "Moldova",
    "MM": "Burma",
    "MO": "Macau",
    "NL": "Netherlands, Holland, Nederland",
    "NO": "Norge",
    "PL": "Polska",
    "RU": "Russia",
    "SY": "Syria",
    "TR": "Turkey, Turkiye",
    "TW": "Taiwan",
    "TZ": "Tanzania",
    "US": "United States",
    "VE": "Venezuela",
    "VG": "British Virgin Islands, BVI",
    "VI": "US Virgin Islands",
    "VN": "Vietnam",
}
_SHORT_NAMES = {
    "CD": "DR Congo",
    "GB": "United Kingdom",
    "IR": "Iran",
    "KP": "North Korea",
    "KR": "South Korea",
    "NL": "Netherlands",
    "US": "United States",
}


def parse_jurisdiction(text: str) -> str | None:
    """The ISO 3166 code, with its region if one was given."""
    if country := _countries().get(_letters(text)):
        return country
    regional = re.fullmatch(r"([A-Z]{2})[-_ ]([A-Z0-9]{1,3})", text.strip().upper())
    if not regional or not (country := _countries().get(regional[1])):
        return None
    # The United Kingdom's nations share one register.
    return country if country == "GB" else f"{country}-{regional[2]}"


def country_name(jurisdiction: str) -> str:
    name = iso3166.countries[country_of(jurisdiction)].apolitical_name
    return f"{name} ({jurisdiction})" if "-" in jurisdiction else name


def everyday_name(country: str) -> str:
    """Short enough for a chart. A code that ISO 3166 lacks stays as it is."""
    if country in _SHORT_NAMES:
        return _SHORT_NAMES[country]
    return str(iso3166.countries[country].apolitical_name) if country in iso3166.countries else country


def country_of(jurisdiction: str) -> str:
    return jurisdiction[:2]


def within(jurisdiction: str, wanted: str) -> bool:
    """Whether the two can be the same place: `US-DE` and `US` can, `US-DE` and `US-CA` cannot."""
    return jurisdiction == wanted or wanted == country_of(jurisdiction) or jurisdiction == country_of(wanted)


def _letters(text: str) -> str:
    return re.sub(r"^THE |[ .,'()]", "", anyascii(text).upper().strip().replace("&", "AND"))


def english_names() -> dict[str, str]:
    """Each name's country."""
    return {
        name: country.alpha2
        for country in iso3166.countries
        for name in (country.name, *_EVERYDAY_NAMES.get(country.alpha2, "").split(","))
        if name
    }


@cache
def _countries() -> dict[str, str]:
    codes = {code: it.alpha2 for it in iso3166.countries for code in (it.alpha2, it.alpha3)}
    return {_letters(name): country for name, country in (codes | english_names()).items()}


def split_places(text: str) -> list[str]:
    """A typed list. A comma or an "and" may also belong to one name, as in `Korea, Republic of`."""
    pieces = re.split(r"(\s*[;,|/\n]\s*(?:and )?| and | & )", text[:5000].strip())
    places: list[str] = []
    while pieces:
        # Every other piece is a separator, and no name has more than three parts.
        taken = next((count for count in (5, 3) if parse_jurisdiction("".join(pieces[:count]))), 1)
        places.append("".join(pieces[:taken]))
        del pieces[: taken + 1]
    is_codes = re.compile("[A-Z]{2}( [A-Z]{2})+").fullmatch
    return [part for place in places if place for part in (place.split() if is_codes(place) else [place])]
