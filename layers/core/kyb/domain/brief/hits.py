"""Weighs one hit by its comparisons. Only this can suggest clearing one."""

import re
from typing import NamedTuple

from kyb.domain.identity.people import birth_dates_fit
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.research import SuggestedAct
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Comparison, Hit

YEARS_APART = 10
"""Lists have wrong birth years. A smaller gap needs another nationality beside it."""

_IDENTIFIERS = ("birth_year", "number")
_AGREEING = ("agrees", "within_two_years")
_FIELDS = {"birth_year": "date of birth", "weak_alias": "nickname", "kind": "kind of party"}


class Weighed(NamedTuple):
    act: SuggestedAct
    grounds: tuple[str, ...]


def weigh(hit: Hit, result: Result, *, is_confirmed: bool) -> Weighed:
    rows = {row.field: row for row in hit.comparisons}
    identifier = next((rows[field] for field in _IDENTIFIERS if field in rows), None)
    place = rows.get("nationality") or rows.get("country")
    places = place.verdict if place else "missing"
    if is_confirmed or (identifier and identifier.verdict in _AGREEING):
        is_sure = is_confirmed or (identifier is not None and identifier.verdict == places == "agrees")
        return Weighed("confirm" if is_sure and hit.topic == "sanction" else "escalate", facts_for(hit))
    if identifier is None or identifier.entry is None:
        return Weighed("review", ("The entry gives nothing that could tell the two apart.",))
    if identifier.verdict == "missing":
        return Weighed("ask", (f"No {_name(identifier)} of {hit.party_name} can be set beside the entry's.",))
    if not _is_on_record(identifier, hit, result):
        return Weighed("ask", (f"The {_name(identifier)} differs, but only by the customer's own word.",))
    if identifier.field == "number":
        tells_apart = _is_another_company(identifier, hit, result)
    else:
        tells_apart = places == "conflicts" or _is_another_age(identifier)
    if tells_apart:
        return Weighed("clear", ("This is not the listed party.", *facts_against(hit)))
    return Weighed("review", (f"The {_name(identifier)} differs, but too little to rule the entry out.",))


def facts_for(hit: Hit) -> tuple[str, ...]:
    return tuple(_sentence(row) for row in hit.comparisons if row.verdict in _AGREEING)


def facts_against(hit: Hit) -> tuple[str, ...]:
    return tuple(_sentence(row) for row in hit.comparisons if row.verdict == "conflicts")


def missing(hit: Hit) -> tuple[str, ...]:
    return tuple(
        f"The {_name(row)} of {'the listed party' if row.party else hit.party_name}."
        for row in hit.comparisons
        if row.verdict == "missing"
    )


def _is_on_record(identifier: Comparison, hit: Hit, result: Result) -> bool:
    """A listed person would declare another date of birth."""
    ownership = result.ownership
    if hit.party == SUBJECT:
        return result.company is not None
    if any(identifier.party in (it.birth_date, it.number) for it in result.officers if it.id == hit.party):
        return True
    if any(identifier.party in (it.birth_date, it.number) for it in result.request.people):
        shown = ownership.verification.particulars if ownership.verification else ()
        if identifier.field == "birth_year":
            return any(birth_dates_fit(it, identifier.party) for it in shown)
        return identifier.party in shown
    is_owner = any(it.owner == hit.party and it.basis == "register" for it in ownership.holdings)
    return is_owner or any(it.id == hit.party for it in ownership.associates)


def _is_another_age(birth: Comparison) -> bool:
    own, listed = (re.findall(r"(?:19|20)\d\d", text or "") for text in (birth.party, birth.entry))
    # 1957 for 1975 is a slip of the hand.
    return bool(own and listed) and all(
        abs(int(own[0]) - int(year)) >= YEARS_APART and sorted(own[0]) != sorted(year) for year in listed
    )


def _is_another_company(number: Comparison, hit: Hit, result: Result) -> bool:
    """Lists mix registration and tax numbers, and a namesake with unknown owners may be a subsidiary."""
    own = (number.party or "").split("; ")[0]
    is_same_series = any(len(own) == len(listed) for listed in (number.entry or "").split("; "))
    is_abroad = any(row.field == "country" and row.verdict == "conflicts" for row in hit.comparisons)
    return (is_same_series or is_abroad) and not result.ownership.gaps


def _sentence(row: Comparison) -> str:
    verb = {"agrees": "agrees", "within_two_years": "is within two years"}.get(row.verdict, "differs")
    return f"The {_name(row)} {verb}: {row.party} here, and {row.entry} on the list."


def _name(row: Comparison) -> str:
    return _FIELDS.get(row.field, row.field.replace("_", " "))
