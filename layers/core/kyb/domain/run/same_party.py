"""Which hits are on one listed party, whom several lists carry."""

import re
from collections.abc import Iterable

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.run.screening import Hit

_SHORTEST_SURE_NUMBER = 7


def by_listed_party(hits: Iterable[Hit]) -> list[list[Hit]]:
    """In the hits' order. Two entries of one list are two parties, so a group has at most one of each."""
    groups: list[list[Hit]] = []
    for hit in hits:
        for group in groups:
            fits = all(hit.party == it.party and hit.list != it.list and not _differ(hit, it) for it in group)
            if fits and any(_agree(hit, other) for other in group):
                group.append(hit)
                break
        else:
            groups.append([hit])
    return groups


def _differ(one: Hit, other: Hit) -> bool:
    if {one.entry.get("kind"), other.entry.get("kind")} >= {"person", "company"}:
        return True
    years, other_years = _birth_years(one), _birth_years(other)
    return bool(years and other_years and years.isdisjoint(other_years))


def _agree(one: Hit, other: Hit) -> bool:
    """On a number, or on a name. A person's name of two words needs a birth year as well."""
    if _numbers(one) & _numbers(other):
        return True
    names = _names(one) & _names(other)
    is_company = "company" in (one.entry.get("kind"), other.entry.get("kind"))
    if is_company:
        return bool(names) and not (_numbers(one) and _numbers(other))
    return any(len(name) > 2 or _birth_years(one) & _birth_years(other) for name in names)


def _names(hit: Hit) -> set[frozenset[str]]:
    is_person = hit.entry.get("kind") == "person"
    written = hit.entry.get("names", ())
    return {frozenset(words(name) if is_person else split_legal_form(name)[0]) for name in written}


def _numbers(hit: Hit) -> set[str]:
    numbers = ("".join(words(each["number"])).lstrip("0") for each in hit.entry.get("numbers", ()))
    return {number for number in numbers if len(number) >= _SHORTEST_SURE_NUMBER}


def _birth_years(hit: Hit) -> set[str]:
    return set(re.findall(r"\b(?:19|20)\d\d\b", " ".join(hit.entry.get("birth_dates", ()))))
