"""What a company register can be asked. A register overrides the lookups that it declares."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from kyb.domain.identity.country import country_of
from kyb.domain.lookup import Capability, Missing
from kyb.domain.run.company import BankAccountMatch, Company, Matches, Officers, VatStatus
from kyb.domain.run.party import Owners
from kyb.settings import Settings
from kyb.sources.source import Asker, Source


class Registry:
    source: ClassVar[Source]
    countries: ClassVar[frozenset[str] | None]
    """None for worldwide. For `vat_status` and `bank_account_match`, the VAT number's prefix."""
    capabilities: ClassVar[frozenset[Capability]]
    standing: ClassVar[Literal["official", "directory", "aggregator"]] = "official"
    """Only an official register's "not found" shows that a company does not exist."""
    needs: ClassVar[str | None] = None
    """What a request must hold, for a register that cannot be searched by name."""
    searches_literally: ClassVar[bool] = False
    """Whether a legal form that is spelled another way makes its search miss the company."""
    has_own_numbers: ClassVar[bool] = False
    """Whether its numbers are not those of the company's register, and so would mislead another source."""
    calls: ClassVar[Mapping[Capability, int]] = {}
    """What a lookup costs, where that is not one call. One that is free reads the company's own record."""

    def __init__(self, asker: Asker, settings: Settings) -> None:
        self.asker = asker
        self.settings = settings

    @classmethod
    def covers(cls, jurisdiction: str, capability: Capability) -> bool:
        in_reach = cls.countries is None or country_of(jurisdiction) in cls.countries
        return in_reach and capability in cls.capabilities

    # legal_entity_data

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        return self._not_offered("search by name")

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        """The record with this very number, never a near one."""
        return self._not_offered("look up a company number")

    def company_by_lei(self, lei: str) -> Company | Missing:
        return self._not_offered("look up an LEI")

    def company_by_vat(self, vat: str) -> Company | Missing:
        return self._not_offered("find a company by its VAT number")

    # The other capabilities. The company may have been identified by another source.

    def officers(self, company: Company) -> Officers | Missing:
        return self._not_offered("list officers")

    def owners(self, company: Company) -> Owners | Missing:
        return self._not_offered("list owners")

    def vat_status(self, vat: str) -> VatStatus | Missing:
        """A number that the tax office does not know is a `VatStatus` that is not valid."""
        return self._not_offered("check a VAT number")

    def is_in_vat_group(self, company: Company, vat: str) -> bool:
        """Whether the register says that the company belongs to the group with this VAT number."""
        return False

    def bank_account(self, vat: str, iban: str) -> BankAccountMatch | Missing:
        return self._not_offered("check a bank account")

    def _not_offered(self, what: str) -> Missing:
        detail = f"{self.source.title} cannot {what}."
        return Missing(status="not_covered", source=self.source.name, detail=detail)
