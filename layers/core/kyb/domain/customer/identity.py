"""Which company a customer is, and the ids that follow from a reference or from the company."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from kyb.domain.identity.country import LOCALLY_NUMBERED, country_of
from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.identity.names import compare_company_names, name_keys
from kyb.domain.run.kinds import EntityKind
from kyb.domain.run.request import DeclaredParty, Request
from kyb.domain.run.result import Registration
from kyb.domain.value import digest

# Its code, as OpenCorporates writes it, or its town.
_GERMAN_COURT = re.compile(r"^[A-Z]\d{4}[A-Z]?_|(gericht|\bAG)\W+(?!HR)[^\W\d]{3}", re.IGNORECASE)


def subject_of(request: Request, company: Registration | None) -> Registration:
    """Whom a run is about: the register's company or else the request's, with the names of both."""
    if company is None:
        born = traders_birth_date(request.entity_kind, request.people)
        return Registration(name=request.name, country=request.country, number=request.number, born=born)
    return company.model_copy(update={"other_names": (*company.other_names, request.name)})


def traders_birth_date(entity_kind: EntityKind, people: Iterable[DeclaredParty]) -> str | None:
    owners = [party for party in people if "owner" in party.roles]
    return owners[0].birth_date if entity_kind == "sole_trader" and len(owners) == 1 else None


def is_same_company(one: Registration, other: Registration) -> bool:
    """In the same country: the same number or, where the numbers do not tell, a name that fits."""
    if not (one.country.startswith(other.country) or other.country.startswith(one.country)):
        return False
    if one.number and other.number:
        if _bare(one.number) == _bare(other.number):
            return True
        if not _could_be_one(one.number, other.number):
            return False
    # A day or a month is easily mistyped, and whoever was rejected might mistype it.
    if one.born and other.born and one.born[:4] != other.born[:4]:
        return False
    return _share_a_name(one, other)


def is_surely_same_company(one: Registration, other: Registration) -> bool:
    """For when no reference ties the two. A number that each court or state gives out then needs the name."""
    is_local = any(
        it.country in LOCALLY_NUMBERED and not _GERMAN_COURT.search(it.number or "") for it in (one, other)
    )
    return is_same_company(one, other) and (not is_local or _share_a_name(one, other))


def company_keys(company: Registration) -> set[str]:
    """Two that are the same company have one of these in common."""
    names = (company.name, *company.other_names)
    keys: list[object] = [("name", split_legal_form(name)[0] or name) for name in names]
    keys += (("name", [key]) for name in names for key in name_keys(name))
    if company.number:
        keys.append(("number", _bare(company.number)))
    return {digest(country_of(company.country), key)[:32] for key in keys}


def id_of_reference(reference: str) -> str:
    return _id("reference", unicodedata.normalize("NFC", reference))


def ids_of_company(request: Request, company: Registration | None) -> Iterator[str]:
    """For a company with no reference. The first that no other company has taken is its own."""
    subject = company or request
    if subject.number:
        first = _id("number", subject.country, subject.number)
    else:
        first = _id("name", request.country, request.name.casefold())
    yield first
    yield id_in_other_world(first)
    yield from (_id(first, taken) for taken in count(2))


def id_in_other_world(customer_id: str) -> str:
    """For a real customer whose id an invented one has taken, or the other way round."""
    return _id("demo", customer_id)


def case_id(customer_id: str, ordinal: int) -> str:
    return f"k-{customer_id.removeprefix('c-')}-{ordinal}"


def customer_of_case(case_id: str) -> str:
    return "c-" + case_id.removeprefix("k-").partition("-")[0]


def _id(*parts: object) -> str:
    return "c-" + digest(*parts)[:32]


def _share_a_name(one: Registration, other: Registration) -> bool:
    return any(
        compare_company_names(name, other_name) != "different"
        for name in (one.name, *one.other_names)
        for other_name in (other.name, *other.other_names)
    )


def _could_be_one(number: str, other: str) -> bool:
    """People leave out a German court, or the letters around the digits."""
    digits = {_bare(re.sub(r"\D", "", each)) for each in (number, other)}
    has_only_digits = _bare(number).isdigit() or _bare(other).isdigit()
    return same_number(number, other) or (has_only_digits and len(digits) == 1)


def _bare(number: str) -> str:
    """Sources differ in a number's spaces, dots and leading zeros."""
    return re.sub(r"\W", "", number).lstrip("0").upper()
