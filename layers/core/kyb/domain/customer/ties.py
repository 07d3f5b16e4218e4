"""What can link two customers: a person, a company, a bank account or an address that both have."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from kyb.domain.customer.identity import is_same_company
from kyb.domain.identity.country import country_of
from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.names import name_keys
from kyb.domain.identity.people import (
    birth_dates_fit,
    is_personal,
    name_pairs,
    name_words,
    same_person_name,
    similar_person_name,
)
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.domain.run.result import Registration, Result
from kyb.domain.value import Value, digest

TieKind = Literal["person", "company", "bank account", "address", "name"]
"""The strongest first. A `name` is a person's or a company's, which a namesake could have too."""
Weight = Literal["owner", "controller", "other"]

MAX_TIES = 150
"""Of one customer. Its owners come first, and then those who run it."""
OWNER_FROM_PCT = 10
_ROLES_WITHOUT_CONTROL = {"owner", "applicant", "beneficiary"}


class Tie(Value):
    key: str
    """A hash, which all that may be the same thing share."""
    kind: TieKind
    label: str
    weight: Weight = "other"
    detail: str | None = None
    """A person's birth date, or a company's number."""
    country: str | None = None
    """With a company's `name`. In one country, a name that fits is the same company."""

    def is_same(self, other: "Tie") -> bool:
        if self.country and other.country:
            return is_same_company(self._company, other._company)
        if self.kind == "name":
            # Where both have a detail, that decides.
            return not (self.detail and other.detail)
        if self.kind == "person":
            have_months = all("-" in str(it.detail) for it in (self, other))
            is_alike = have_months and similar_person_name(self.label, other.label)
            is_named_so = is_alike or same_person_name(self.label, other.label)
            return is_named_so and birth_dates_fit(self.detail, other.detail)
        return True

    @property
    def _company(self) -> Registration:
        return Registration(name=self.label, country=str(self.country), number=self.detail)


def ties_of(result: Result) -> list[Tie]:
    request, company = result.request, result.company
    found = [tie for party, weight in _parties(result) for tie in party_ties(party, weight)]
    if request.iban:
        label = f"the account ending in {request.iban[-4:]}"
        found.append(
            Tie(key=_key("iban", request.iban), kind="bank account", label=label, weight="controller")
        )
    for address in filter(None, (company.address if company else None, request.address)):
        # A town or a postcode alone is no address.
        if len(written := words(address)) > 2:
            found.append(Tie(key=_key("address", sorted(set(written))), kind="address", label=address))
    return strongest(found)


def party_ties(party: Party, weight: Weight = "other") -> Iterator[Tie]:
    return _person_ties(party, weight) if party.kind == "person" else _company_ties(party, weight)


def _person_ties(party: Party, weight: Weight) -> Iterator[Tie]:
    written, born = name_words(party.name), party.birth_date
    # A register's placeholder or mask names nobody.
    if len(written) < 2 or "*" in party.name or not (born or is_personal(party.name)):
        return
    # The start of the given name, for a Gregor who goes by Greg.
    shortened = (written[0][:3], written[-1])
    for pair in (*name_pairs(party.name), shortened) if born else ():
        key = _key("person", pair, str(born)[:4])
        yield Tie(key=key, kind="person", label=party.name, weight=weight, detail=born)
    yield Tie(key=_key("name", sorted((written[0], written[-1]))), kind="name", label=party.name, detail=born)


def _company_ties(party: Party, weight: Weight) -> Iterator[Tie]:
    number = party.number and party.country and "".join(words(party.number)).lstrip("0")
    keys = [_key("company", country_of(str(party.country)), number)] if number else []
    keys += [_key("company", party.lei)] if party.lei else []
    for key in keys:
        yield Tie(key=key, kind="company", label=party.name, weight=weight, detail=party.number)
    for name in sorted(name_keys(party.name)):
        yield Tie(
            key=_key("name", name),
            kind="name",
            label=party.name,
            weight=weight if party.country else "other",
            detail=party.number if number else None,
            country=party.country,
        )


def strongest(ties: Iterable[Tie]) -> list[Tie]:
    """Each once, in the weightiest role that it has."""
    ranked = sorted(
        ties, key=lambda it: (get_args(Weight).index(it.weight), get_args(TieKind).index(it.kind))
    )
    distinct: dict[tuple[str, str | None], Tie] = {}
    for tie in ranked:
        distinct.setdefault((tie.key, tie.detail), tie)
    return list(distinct.values())[:MAX_TIES]


def _parties(result: Result) -> Iterator[tuple[Party, Weight]]:
    ownership = result.ownership
    # Everything that a state owns is no group.
    states = {end.party for end in ownership.ends if end.cause == "state"}
    owners = {SUBJECT, *ownership.beneficial_owners_by_party()} | {
        holding.owner
        for holding in ownership.holdings
        if holding.max_pct is None or holding.max_pct >= OWNER_FROM_PCT
    }
    for party in ownership.parties:
        yield party, "owner" if party.id in owners - states else "other"
    for officer in result.officers:
        yield officer, "other" if officer.capacity in ("auxiliary", "receiver") else "controller"
    for declared in result.request.people:
        runs_it = bool(set(declared.roles) - _ROLES_WITHOUT_CONTROL)
        yield declared.as_party(), "controller" if runs_it else "other"


def _key(*identifying: object) -> str:
    return digest(*identifying)[:24]
