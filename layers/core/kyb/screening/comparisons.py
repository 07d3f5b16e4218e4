"""Sets a party's details beside a list entry's, and says what follows for the hit."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from kyb.domain.identity.country import LOCALLY_NUMBERED, country_of
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Comparison, Verdict
from kyb.domain.value import now
from kyb.screening.entry import Entry, Number
from kyb.screening.nationalities import countries_in
from kyb.screening.numbers import number_key

BIRTH_YEAR_TOLERANCE = 2
# Outside these ages a birth date is a placeholder or a slip, such as 1900 or the day of filing.
_YOUNGEST, _OLDEST = 14, 110
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
# From this length two registers are unlikely to have issued the same number.
_UNMISTAKABLE_LENGTH = 10
_TELLING_LENGTH = 6


def compare_birth_date(party: Party, entry: Entry) -> Comparison:
    """Conflicts only when all the dates are possible, and each listed one is too far from the party's."""
    own, listed = _years(party.birth_date or ""), [_years(written) for written in entry.birth_dates]
    gaps = [max(min(years) - own[0], own[0] - max(years), 0) for years in listed if years and own]
    verdict: Verdict = "missing"
    if gaps and min(gaps) <= BIRTH_YEAR_TOLERANCE:
        verdict = "within_two_years" if min(gaps) else "agrees"
    elif listed and all(map(_is_possible, (party.birth_date or "", *entry.birth_dates))):
        verdict = "conflicts"
    return _comparison("birth_year", party.birth_date, entry.birth_dates, verdict)


def compare_country(party: Party, entry: Entry) -> Comparison:
    """Only informs: people hold several passports, and companies have many addresses."""
    is_person = entry.kind == "person" or (entry.kind, party.kind) == ("unknown", "person")
    field, own = ("nationality", party.nationality) if is_person else ("country", party.country)
    codes, listed = (countries_in(own), _country_codes(entry)) if own else (frozenset(), set())
    verdict: Verdict = "missing"
    if (codes & listed) - {None}:
        verdict = "agrees"
    elif codes and listed and None not in codes | listed:
        verdict = "conflicts"
    return _comparison(field, own, entry.countries, verdict)


def compare_number(party: Party, entry: Entry) -> Comparison:
    """Lists mix registration, tax and licence numbers, so a conflict never discounts a hit."""
    # An account that is not listed says nothing, and a change of it must not end a clearance.
    listed = {number_key(number.number) for number in entry.numbers}
    own = [number for number in party.numbers if number != party.iban or number_key(number) in listed]
    verdict: Verdict = "conflicts" if party.number and entry.numbers else "missing"
    if _shared_numbers(party, entry):
        verdict = "agrees"
    return _comparison("number", "; ".join(own), [number.number for number in entry.numbers], verdict)


def status_by_number_alone(party: Party, entry: Entry) -> Literal["confirmed", "potential"] | None:
    """What a shared number means when the names differ, as they do after a renaming."""
    shared = _shared_numbers(party, entry)
    if any(len(number_key(number.number)) >= _UNMISTAKABLE_LENGTH for number in shared):
        return "confirmed"
    country = party.country and country_of(party.country)
    if country and any(number.country or country in _country_codes(entry) for number in shared):
        return "potential" if country in LOCALLY_NUMBERED else "confirmed"
    # A firm's own list seldom says in which country a number was issued.
    is_placeless = entry.topic == "own_list" and not entry.countries
    if is_placeless and any(len(number_key(number.number)) >= _TELLING_LENGTH for number in shared):
        return "potential"
    return None


def _shared_numbers(party: Party, entry: Entry) -> list[Number]:
    def is_shared(listed: Number) -> bool:
        key = number_key(listed.number)
        elsewhere = (
            listed.country and party.country and country_of(listed.country) != country_of(party.country)
        )
        worldwide = (number_key(party.lei or ""), number_key(party.iban or ""))
        return key in worldwide or (key == number_key(party.number or "") and not elsewhere)

    return list(filter(is_shared, entry.numbers))


def _years(written: str) -> list[int]:
    return [int(year) for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", written)]


def _is_possible(birth_date: str) -> bool:
    if parts := _ISO_DATE.fullmatch(birth_date):
        try:
            date(*map(int, parts.groups(default="1")))
        except ValueError:
            return False
    return any(_YOUNGEST <= now().year - year <= _OLDEST for year in _years(birth_date))


def _country_codes(entry: Entry) -> set[str | None]:
    return {code for country in entry.countries for code in countries_in(country)}


def _comparison(field: str, own: str | None, listed: Sequence[str], verdict: Verdict) -> Comparison:
    return Comparison(field=field, party=own or None, entry="; ".join(listed) or None, verdict=verdict)
