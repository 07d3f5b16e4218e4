"""Which questions are put to the register, and the company in its replies."""

from collections.abc import Callable
from typing import Any, TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, Matches, Officers, RedFlag, VatStatus
from kyb.domain.run.party import Owners
from kyb.sources.fields import require_same
from kyb.sources.no_brreg import parties
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, is_absent, not_found, segment

T = TypeVar("T")

_WINDING_UP = {
    "konkurs": "konkurs",
    "underTvangsavviklingEllerTvangsopplosning": "under tvangsavvikling eller tvangsoppløsning",
    "underAvvikling": "under avvikling",
    "underRekonstruksjonsforhandlingDato": "under rekonstruksjonsforhandling",
    "underUtenlandskInsolvensbehandlingDato": "under utenlandsk insolvensbehandling",
}
_BRANCH_FORMS = ("NUF", "BEDR", "AAFY")
_OWNED_THROUGH_ROLES = ("Enkeltpersonforetak", "Ansvarlig selskap")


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
        return self._ask("branch", "/underenheter/{}", number, read) if is_absent(answer) else answer

    def officers(self, company: Company) -> Officers | Missing:
        if not (number := company.number):
            return self._not_offered("list officers without an organisation number")
        return self._ask("roles", "/enheter/{}/roller", number, _about(number, parties.officers))

    def owners(self, company: Company) -> Owners | Missing:
        if not (number := company.number):
            return self._not_offered("list owners without an organisation number")
        if (company.legal_form or "").startswith(_OWNED_THROUGH_ROLES):
            return self._ask("roles", "/enheter/{}/roller", number, _about(number, parties.partners))
        answer = self._ask("group", "/konsernstruktur/{}", number, _about(number, parties.parents))
        if is_absent(answer) or (isinstance(answer, Owners) and not answer.owners):
            return self._not_offered("list shareholders outside a group")
        return answer

    def vat_status(self, vat: str) -> VatStatus | Missing:
        number = vat.removeprefix("NO").removesuffix("MVA")
        return self._ask("company", "/enheter/{}", number, lambda reply: _vat_status(reply, number, vat))

    def _ask(self, operation: str, path: str, number: str, read: Callable[[Reply], T]) -> T | Missing:
        question = Question(operation, path.format(segment(number)), may_be_absent=True)
        return self.asker.ask(self.source, question, read)


def _provenance(reply: Reply, number: str) -> Provenance:
    page = f"https://virksomhet.brreg.no/nb/oppslag/enheter/{segment(number)}"
    return reply.provenance(page, terms="NLOD 2.0")


def _about(number: str, read: Callable[[Any, str, Provenance], T]) -> Callable[[Reply], T]:
    return lambda reply: read(reply.json(), number, _provenance(reply, number))


def _unit(reply: Reply, number: str) -> Any:
    unit = reply.json()
    require_same(number, unit["organisasjonsnummer"])
    return unit


def _matches(reply: Reply) -> Matches | Missing:
    page = reply.json()
    if (total := page["page"]["totalElements"]) == 0:
        return not_found(Bronnoysund.source)
    units = page["_embedded"]["enheter"]
    return Matches(
        companies=tuple(_company(reply, unit) for unit in units),
        complete=total <= len(units),
        ranked=True,
        provenance=reply.provenance("https://virksomhet.brreg.no/nb/oppslag/enheter", terms="NLOD 2.0"),
    )


def _company(reply: Reply, unit: Any) -> Company:
    number, form = unit["organisasjonsnummer"], unit["organisasjonsform"]
    place = unit.get("forretningsadresse") or unit.get("beliggenhetsadresse") or unit.get("postadresse") or {}
    town = " ".join(filter(None, (place.get("postnummer"), place.get("poststed"))))
    status, status_text = _status(unit)
    activities = (unit.get(f"naeringskode{rank}") for rank in (1, 2, 3))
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
        address_country=place.get("landkode"),
        home_country=unit.get("underlagtLovgivningLandKode"),
        red_flags=tuple(map(_red_flag, unit.get("paategninger") or ())),
        industries=tuple(
            Industry(scheme="nace", code=activity["kode"]) for activity in activities if activity
        ),
        provenance=_provenance(reply, number),
    )


def _red_flag(annotation: Any) -> RedFlag:
    """The register annotates what is amiss, such as a board that has resigned."""
    return RedFlag(
        code="register_warning",
        sign=str(annotation.get("tekst")),
        detail=f'The register notes: "{annotation.get("tekst")}".',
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
