"""Sends each lookup to the registers that cover it: the official one first, the aggregator last."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from kyb.domain.identity.identifiers import vat_prefix
from kyb.domain.identity.legal_forms import without_legal_form
from kyb.domain.lookup import Capability, Missing
from kyb.domain.run.company import BankAccountMatch, Company, Matches, Officers, VatStatus
from kyb.domain.run.party import Owners
from kyb.domain.sources import SOURCES
from kyb.settings import Settings, key_variable
from kyb.sources.declared import registries_among
from kyb.sources.registry import Registry
from kyb.sources.source import Asker, Source, is_absent, not_found

T = TypeVar("T")

_SUBJECTS: dict[Capability, str] = {
    "legal_entity_data": "company records",
    "officers": "officers",
    "beneficial_owners": "owners",
    "vat_status": "VAT numbers",
    "bank_account_match": "bank accounts",
}


class Registries:
    def __init__(self, asker: Asker, enabled: Collection[str], settings: Settings) -> None:
        self._enabled = [kind(asker, settings) for kind in registries_among(enabled)]

    def covering(self, jurisdiction: str, capability: Capability) -> list[Registry]:
        return [registry for registry in self._enabled if registry.covers(jurisdiction, capability)]

    def search(self, name: str, jurisdiction: str, fits: Callable[[Company], bool]) -> Matches | Missing:
        """The first rows that hold a fit, or else all the rows that there were."""
        near: list[Matches] = []

        def ask(registry: Registry) -> Matches | Missing:
            spellings = (name, without_legal_form(name)) if registry.searches_literally else (name,)
            for spelling in dict.fromkeys(spellings):
                answer = registry.search(spelling, jurisdiction)
                if isinstance(answer, Matches) and not any(map(fits, answer.companies)):
                    near.append(answer)
                    answer = not_found(registry.source)
                if not is_absent(answer):
                    break
            return answer

        answer = self._first(jurisdiction, "legal_entity_data", ask)
        if not near or not isinstance(answer, Missing) or answer.status == "unavailable":
            return answer
        rows = tuple(row for matches in near for row in matches.companies)
        cut_short = next((matches for matches in near if not matches.complete), near[-1])
        return cut_short.model_copy(update={"companies": rows})

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._first(
            jurisdiction, "legal_entity_data", lambda registry: registry.company(number, jurisdiction)
        )

    def company_by_lei(self, lei: str, jurisdiction: str) -> Company | Missing:
        answer = self._first(jurisdiction, "legal_entity_data", lambda registry: registry.company_by_lei(lei))
        if isinstance(answer, Missing) and answer.status == "not_covered":
            return Missing(status="not_covered", detail="An LEI is looked up only with gleif in KYB_SOURCES.")
        return answer

    def company_by_vat(self, vat: str, jurisdiction: str) -> Company | Missing:
        """Only the company's own country ties its VAT number to a record."""
        if vat[:2] != vat_prefix(jurisdiction):
            return Missing(status="not_covered", detail="The VAT number is another country's.")
        return self._first(jurisdiction, "legal_entity_data", lambda registry: registry.company_by_vat(vat))

    def officers(self, company: Company) -> Officers | Missing:
        def in_place_of_register(officers: Officers, outage: Missing) -> Officers:
            # A copy's names are worth screening, but it may lack whoever was appointed since.
            return officers.model_copy(update={"complete": False, "failure": outage})

        return self._first(
            company.country,
            "officers",
            lambda registry: registry.officers(self._as_known_to(registry, company)),
            in_place_of_register,
        )

    def owners(self, company: Company) -> list[Owners | Missing]:
        """One answer from each source that adds something, the best first.

        Where no register of owners could be asked, the last says so, and what would add one.
        """
        answers: list[Owners | Missing] = []
        declined: list[Missing] = []
        settled = False
        for registry in self.covering(company.country, "beneficial_owners"):
            # Corporate parents are worth having beside any register; the aggregator's quota is not.
            if settled and registry.standing == "aggregator":
                continue
            answer = registry.owners(self._as_known_to(registry, company))
            settled = settled or (isinstance(answer, Owners) and answer.discloses_people)
            if not (isinstance(answer, Missing) and answer.status == "not_covered"):
                answers.append(answer)
            elif registry.standing == "official":
                declined.append(answer)
        if all(self._is_from_directory(answer) for answer in answers):
            answers.append(self.not_covered(company.country, "beneficial_owners", declined))
        return answers

    def _as_known_to(self, registry: Registry, company: Company) -> Company:
        finder = next((it for it in self._enabled if it.source.name == company.provenance.source), registry)
        if finder.has_own_numbers and finder is not registry:
            return company.model_copy(update={"number": None})
        return company

    def _is_from_directory(self, answer: Owners | Missing) -> bool:
        source = answer.source if isinstance(answer, Missing) else answer.provenance.source
        return self.standing(source) == "directory"

    def vat_status(self, vat: str) -> VatStatus | Missing:
        def in_place_of_register(status: VatStatus, outage: Missing) -> VatStatus | Missing:
            # VIES does not know a taxpayer who trades only at home.
            return status if status.valid else outage

        return self._first(
            vat[:2], "vat_status", lambda registry: registry.vat_status(vat), in_place_of_register
        )

    def is_in_vat_group(self, company: Company, vat: str) -> bool:
        registers = self.covering(company.country, "legal_entity_data")
        return any(registry.is_in_vat_group(company, vat) for registry in registers)

    def taxpayer(self, vat: str) -> VatStatus | Missing:
        """What the best source alone says: no other can give the register number behind a VAT number."""
        best = next(iter(self.covering(vat[:2], "vat_status")), None)
        return best.vat_status(vat) if best else self.not_covered(vat[:2], "vat_status")

    def bank_account(self, vat: str, iban: str) -> BankAccountMatch | Missing:
        return self._first(vat[:2], "bank_account_match", lambda registry: registry.bank_account(vat, iban))

    def _first(
        self,
        jurisdiction: str,
        capability: Capability,
        ask: Callable[[Registry], T | Missing],
        in_place_of_register: Callable[[T, Missing], T | Missing] = lambda answer, _: answer,
    ) -> T | Missing:
        """`in_place_of_register` weighs what another source says while an earlier one is down."""
        outage, absence, declined = None, None, []
        for registry in self.covering(jurisdiction, capability):
            answer = ask(registry)
            if not isinstance(answer, Missing):
                return in_place_of_register(answer, outage) if outage else answer
            if answer.status == "unavailable":
                outage = outage or answer
            elif answer.status == "not_found":
                # A directory's "not found" proves nothing, so it does not replace another source's.
                absence = (absence or answer) if registry.standing == "directory" else answer
                if registry.standing == "official":
                    break
            elif registry.standing == "official":
                declined.append(answer)
        # An outage outranks "not found": the source that was down may have known better.
        return outage or absence or self.not_covered(jurisdiction, capability, declined)

    def not_covered(
        self, jurisdiction: str, capability: Capability, declined: Sequence[Missing] = ()
    ) -> Missing:
        """`declined` holds official registers' own accounts of what they cannot do."""
        general = f"No enabled source covers {_SUBJECTS[capability]} in {jurisdiction}."
        detail = f"{declined[0].detail if declined else general} {self.remedy(jurisdiction, capability)}"
        return Missing(status="not_covered", detail=detail.strip())

    def standing(self, source: str | None) -> str | None:
        return next((it.standing for it in self._enabled if it.source.name == source), None)

    def remedy(self, jurisdiction: str, capability: Capability) -> str:
        """A sentence that names the key or the source that would add cover, if there is one."""
        for kind in registries_among(SOURCES):
            source = kind.source
            off = self.standing(source.name) is None
            if off and kind.standing != "directory" and kind.covers(jurisdiction, capability):
                verb = "covers" if kind.standing == "official" else "may cover"
                return f"{source.title} {verb} this, with {_switch(source)}."
        return ""


def _switch(source: Source) -> str:
    """What turns the source on."""
    if source.authorize:
        return f"a key in {key_variable(source.name)}"
    if source.needs_contact:
        return "an e-mail address in KYB_CONTACT"
    return f"{source.name} in KYB_SOURCES"
