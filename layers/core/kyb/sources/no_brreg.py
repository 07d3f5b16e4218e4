"""Norway's Brønnøysund register: companies, their roles, their group parents and their VAT registration."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, TypeVar

from kyb.domain.answer import Missing, Provenance
from kyb.domain.company import Company, CompanyStatus, Matches, Officers, VatStatus
from kyb.domain.party import Interest, Officer, Owner, Owners, Party, party_id
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, not_found, segment

T = TypeVar("T")

_WINDING_UP = {
    "konkurs": "konkurs",
    "underTvangsavviklingEllerTvangsopplosning": "under tvangsavvikling eller tvangsoppløsning",
    "underAvvikling": "under avvikling",
}
_BRANCH_FORMS = ("NUF", "BEDR", "AAFY")
_OUTSIDE_ROLES = ("REVI", "REGN")
"""Auditors and accountants neither run nor represent the company."""
_OWNING_ROLES = {
    "INNH": Interest(interest="shares", min_pct=100, max_pct=100),
    "DTSO": Interest(interest="shares"),
    "DTPR": Interest(interest="shares"),
}
"""A sole proprietor, and partners, whose stated fractions are of liability and not of capital."""
_OWNED_THROUGH_ROLES = ("Enkeltpersonforetak", "Ansvarlig selskap")
_CONTROLLING_LINKS = ("KDAT", "KMOR")


class Bronnoysund(Registry):
    source = Source(
        name="no_brreg",
        title="Norway's Brønnøysund register",
        base_url="https://data.brreg.no/enhetsregisteret/api",
        offers="Norwegian companies, officers, VAT registration, group parents, partners and proprietors",
        probe=Question("company", "/enheter/974760673"),
        probe_field="navn",
    )
    countries = frozenset({"NO"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners", "vat_status"})
    calls = {"vat_status": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        # By default any one word matches, and "AS" is in most names.
        question = Question(
            "search", "/enheter", {"navn": name, "navnMetodeForSoek": "FORTLOEPENDE", "size": 50}
        )
        return self.asker.ask(self.source, question, _matches)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        def read(reply: Reply) -> Company:
            return _company(reply, _unit(reply, number))

        answer = self._ask("company", "/enheter/{}", number, read)
        return self._ask("branch", "/underenheter/{}", number, read) if _absent(answer) else answer

    def officers(self, company: Company) -> Officers | Missing:
        if not (number := company.number):
            return self._not_offered("list officers without an organisation number")
        return self._ask("roles", "/enheter/{}/roller", number, lambda reply: _officers(reply, number))

    def owners(self, company: Company) -> Owners | Missing:
        if not (number := company.number):
            return self._not_offered("list owners without an organisation number")
        if (company.legal_form or "").startswith(_OWNED_THROUGH_ROLES):
            return self._ask("roles", "/enheter/{}/roller", number, lambda reply: _partners(reply, number))
        answer = self._ask("group", "/konsernstruktur/{}", number, lambda reply: _parents(reply, number))
        if _absent(answer) or (isinstance(answer, Owners) and not answer.owners):
            return self._not_offered("list shareholders outside a group")
        return answer

    def vat_status(self, vat: str) -> VatStatus | Missing:
        number = vat.removeprefix("NO").removesuffix("MVA")
        return self._ask("company", "/enheter/{}", number, lambda reply: _vat_status(reply, number, vat))

    def _ask(self, operation: str, path: str, number: str, read: Callable[[Reply], T]) -> T | Missing:
        question = Question(operation, path.format(segment(number)), may_be_absent=True)
        return self.asker.ask(self.source, question, read)


def _absent(answer: object) -> bool:
    return isinstance(answer, Missing) and answer.status == "not_found"


def _provenance(reply: Reply, number: str) -> Provenance:
    page = f"https://virksomhet.brreg.no/nb/oppslag/enheter/{segment(number)}"
    return reply.provenance(page, terms="NLOD 2.0")


def _unit(reply: Reply, number: str) -> Any:
    unit = reply.json()
    if unit["organisasjonsnummer"] != number:
        raise ValueError("another company")
    return unit


def _matches(reply: Reply) -> Matches | Missing:
    page = reply.json()
    if (total := page["page"]["totalElements"]) == 0:
        return not_found(Bronnoysund.source)
    units = page["_embedded"]["enheter"]
    return Matches(
        companies=tuple(_company(reply, unit) for unit in units),
        complete=total <= len(units),
        provenance=reply.provenance("https://virksomhet.brreg.no/nb/oppslag/enheter", terms="NLOD 2.0"),
    )


def _company(reply: Reply, unit: Any) -> Company:
    number, form = unit["organisasjonsnummer"], unit["organisasjonsform"]
    place = unit.get("forretningsadresse") or unit.get("beliggenhetsadresse") or unit.get("postadresse") or {}
    town = " ".join(filter(None, (place.get("postnummer"), place.get("poststed"))))
    status, status_text = _status(unit)
    return Company(
        name=unit["navn"],
        country="NO",
        number=number,
        status=status,
        status_text=status_text,
        incorporated_on=unit.get("stiftelsesdato") or unit.get("registreringsdatoEnhetsregisteret"),
        dissolved_on=unit.get("slettedato"),
        address=", ".join(filter(None, (*place.get("adresse", ()), town))) or None,
        legal_form=form.get("beskrivelse"),
        vat=f"NO{number}MVA" if unit.get("registrertIMvaregisteret") else None,
        former_names=tuple(entry["navn"] for entry in unit.get("historiskeNavn") or ()),
        is_branch=form["kode"] in _BRANCH_FORMS,
        provenance=_provenance(reply, number),
    )


def _status(unit: Any) -> tuple[CompanyStatus, str | None]:
    if unit.get("slettedato") or unit.get("nedleggelsesdato"):
        return "dissolved", "slettet"
    if stated := [words for flag, words in _WINDING_UP.items() if unit.get(flag)]:
        return "insolvent", ", ".join(stated)
    # A sub-unit has no flags of its own.
    return "active" if "konkurs" in unit or "overordnetEnhet" in unit else "unknown", None


def _vat_status(reply: Reply, number: str, vat: str) -> VatStatus:
    company = _company(reply, _unit(reply, number))
    return VatStatus(
        vat=vat,
        valid=company.vat is not None,
        status_text="in the VAT register" if company.vat else "not in the VAT register",
        name=company.name,
        address=company.address,
        number=number,
        provenance=company.provenance,
    )


def _current_roles(reply: Reply) -> list[Any]:
    roles = (role for group in reply.json()["rollegrupper"] for role in group["roller"])
    return [role for role in roles if not (role.get("avregistrert") or role.get("fratraadt"))]


def _holder(role: Any) -> Party:
    if person := role.get("person"):
        name = " ".join(filter(None, map(person["navn"].get, ("fornavn", "mellomnavn", "etternavn"))))
        born = person.get("fodselsdato")
        return Party(id=party_id("NO", name, born), name=name, kind="person", birth_date=born)
    if trustee := role.get("bostyrer"):
        name = trustee["navn"].removeprefix("Adv. ")
        return Party(id=party_id("NO", name), name=name, kind="person")
    return _organisation(role["enhet"])


def _organisation(unit: Any) -> Party:
    number, name = unit["organisasjonsnummer"], unit["navn"]
    # In a role, a name comes as a list of lines.
    name = name if isinstance(name, str) else " ".join(name)
    return Party(id=party_id("NO", number), name=name, kind="company", number=number, country="NO")


def _officers(reply: Reply, number: str) -> Officers:
    officers = tuple(
        Officer(**dict(_holder(role)), role=role["type"]["beskrivelse"])
        for role in _current_roles(reply)
        if role["type"]["kode"] not in _OUTSIDE_ROLES
    )
    return Officers(officers=officers, complete=bool(officers), provenance=_provenance(reply, number))


def _partners(reply: Reply, number: str) -> Owners:
    owners = tuple(
        Owner(party=_holder(role), interests=(interest,))
        for role in _current_roles(reply)
        if (interest := _OWNING_ROLES.get(role["type"]["kode"]))
    )
    return Owners(owners=owners, provenance=_provenance(reply, number))


def _parents(reply: Reply, number: str) -> Owners:
    """The reply is the whole group, in which a company stands once under each of its parents."""
    top = reply.json()
    if "organisasjonsnummer" not in top:
        raise ValueError("no group")
    owners = {
        parent["organisasjonsnummer"]: Owner(party=_organisation(parent), interests=(_stake(child),))
        for parent, child in _links(top)
        if child["organisasjonsnummer"] == number
    }
    return Owners(
        owners=tuple(owners.values()), discloses_people=False, provenance=_provenance(reply, number)
    )


def _links(parent: Any) -> Iterator[tuple[Any, Any]]:
    for child in parent.get("children") or ():
        yield parent, child
        yield from _links(child)


def _stake(child: Any) -> Interest:
    if stated := re.fullmatch(r"(100|\d\d?(?:[.,]\d+)?)(?:[.,]0+)? ?%", child.get("grunnlag") or ""):
        pct = Decimal(stated[1].replace(",", "."))
        return Interest(interest="shares", min_pct=pct, max_pct=pct)
    if child["knytningsform"]["kode"] in _CONTROLLING_LINKS:
        return Interest(interest="control", control="direct_parent")
    return Interest(interest="shares")
