"""Sends each lookup to the registers that cover it: the official one first, the aggregator last."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from kyb.domain.answer import Capability, Missing
from kyb.domain.company import BankAccountMatch, Company, Matches, Officers, VatStatus
from kyb.domain.party import Owners
from kyb.settings import Settings, key_variable
from kyb.sources.catalog import REGISTRIES
from kyb.sources.registry import Registry
from kyb.sources.source import Asker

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
        self._enabled = [kind(asker, settings) for kind in REGISTRIES if kind.source.name in enabled]

    def covering(self, jurisdiction: str, capability: Capability) -> list[Registry]:
        return [registry for registry in self._enabled if registry.covers(jurisdiction, capability)]

    def search(self, name: str, jurisdiction: str, fits: Callable[[Company], bool]) -> Matches | Missing:
        """The first source's rows that hold a fit, or else the first rows that there were."""
        near: list[Matches] = []

        def ask(registry: Registry) -> Matches | Missing:
            matches = registry.search(name, jurisdiction)
            if isinstance(matches, Missing) or any(map(fits, matches.companies)):
                return matches
            near.append(matches)
            source = registry.source
            return Missing(status="not_found", source=source.name, detail=f"{source.title} has no such name.")

        answer = self._first(jurisdiction, "legal_entity_data", ask)
        return near[0] if near and isinstance(answer, Missing) and answer.status != "unavailable" else answer

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._first(jurisdiction, "legal_entity_data", lambda it: it.company(number, jurisdiction))

    def company_by_lei(self, lei: str, jurisdiction: str) -> Company | Missing:
        return self._first(jurisdiction, "legal_entity_data", lambda it: it.company_by_lei(lei))

    def officers(self, company: Company) -> Officers | Missing:
        return self._first(company.country, "officers", lambda it: it.officers(company))

    def owners(self, company: Company) -> list[Owners | Missing]:
        """One answer from each source that adds something, the best first. Never empty."""
        answers: list[Owners | Missing] = []
        settled = False
        for registry in self.covering(company.country, "beneficial_owners"):
            # Corporate parents are worth having beside any register; the aggregator's quota is not.
            if settled and registry.standing == "aggregator":
                continue
            answer = registry.owners(company)
            settled = settled or (isinstance(answer, Owners) and answer.discloses_people)
            if not (isinstance(answer, Missing) and answer.status == "not_covered"):
                answers.append(answer)
        return answers or [self._not_covered(company.country, "beneficial_owners")]

    def vat_status(self, vat: str) -> VatStatus | Missing:
        return self._first(vat[:2], "vat_status", lambda it: it.vat_status(vat))

    def bank_account(self, vat: str, iban: str) -> BankAccountMatch | Missing:
        return self._first(vat[:2], "bank_account_match", lambda it: it.bank_account(vat, iban))

    def _first(
        self, jurisdiction: str, capability: Capability, ask: Callable[[Registry], T | Missing]
    ) -> T | Missing:
        misses = []
        for registry in self.covering(jurisdiction, capability):
            answer = ask(registry)
            if not isinstance(answer, Missing):
                return answer
            if answer.status == "not_found" and registry.standing == "official":
                return answer
            misses.append(answer)
        # An outage outranks "not found": the source that was down may have known better.
        return (
            _with_status(misses, "unavailable")
            or _with_status(misses, "not_found")
            or self._not_covered(jurisdiction, capability)
        )

    def _not_covered(self, jurisdiction: str, capability: Capability) -> Missing:
        detail = f"No enabled source covers {_SUBJECTS[capability]} in {jurisdiction}."
        return Missing(
            status="not_covered", detail=f"{detail} {self.remedy(jurisdiction, capability)}".strip()
        )

    def remedy(self, jurisdiction: str, capability: Capability) -> str:
        """A sentence that names the key or the source that would add cover, if there is one."""
        enabled = {registry.source.name for registry in self._enabled}
        for kind in REGISTRIES:
            source = kind.source
            if (
                source.name in enabled
                or kind.standing == "directory"
                or not kind.covers(jurisdiction, capability)
            ):
                continue
            if source.authorize:
                return f"{source.title} would, with a key in {key_variable(source.name)}."
            return f"{source.title} would, with {source.name} in KYB_SOURCES."
        return ""


def _with_status(misses: Iterable[Missing], status: str) -> Missing | None:
    return next((miss for miss in misses if miss.status == status), None)
