"""What registers say about a company."""

import re
from collections.abc import Callable
from datetime import date
from typing import Literal

from pydantic import Field

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.kinds import EntityKind, read_kind
from kyb.domain.run.party import FormerParty, Officer
from kyb.domain.value import Value, is_none

CompanyStatus = Literal["active", "dissolved", "insolvent", "unknown"]
RedFlagCode = Literal[
    "insolvency_history",
    "strike_off_proposed",
    "filings_overdue",
    "address_default",
    "address_disputed",
    "register_warning",
]
"""`register_warning` is for a grave remark that has no code of its own, such as a suspension."""

_VAT_GROUP = re.compile(
    r"\b(group registration|vat group|fiscale eenheid|btw.eenheid|unit[ée] tva|assujetti unique|gruppo iva"
    r"|grupa vat|pvn grupa)\b",
    re.IGNORECASE,
)


class RedFlag(Value):
    code: RedFlagCode
    detail: str
    sign: str | None = Field(None, exclude_if=is_none)
    """Tells it from the register's other signs with this code: a name for it, or the register's own words."""


class Industry(Value):
    scheme: Literal["nace", "uk_sic", "cnae", "us_sic"]
    """`nace` includes the national schemes that only add digits to it, such as NAF and PKD."""
    code: str
    """As the register writes it."""


class Company(Value):
    name: str
    country: str
    """A jurisdiction: `GB`, or `US-DE` where the register is regional."""
    number: str | None = None
    status: CompanyStatus = "unknown"
    incorporated_on: date | None = None
    address: str | None = None
    status_text: str | None = None
    """The register's own words for the status."""
    dissolved_on: date | None = None
    legal_form: str | None = None
    lei: str | None = None
    vat: str | None = None
    """With its country prefix."""
    former_names: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    """Current names in another script or language, and registered trading names."""
    is_branch: bool = False
    red_flags: tuple[RedFlag, ...] = ()
    address_country: str | None = None
    """The jurisdiction of `address`."""
    home_country: str | None = None
    """Where a branch's company, or an overseas entity, was formed."""
    industries: tuple[Industry, ...] = ()
    """The main activity first."""
    provenance: Provenance

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that it has, or has had."""
        return self.name, *self.other_names, *self.former_names

    @property
    def entity_kind(self) -> EntityKind | None:
        """Where its legal form shows that it is something other than a company."""
        by_form = read_kind(self.legal_form)
        return None if by_form == "company" else by_form


class Candidate(Company):
    id: str


class Matches(Value):
    """The rows of a name search. No rows is `Missing`."""

    companies: tuple[Company, ...]
    complete: bool = True
    """False when the register holds more rows than were read."""
    ranked: bool = False
    """Whether the closest rows come first."""
    provenance: Provenance

    def may_go_on(self, is_namesake: Callable[[Company], bool]) -> bool:
        """Whether a namesake could be among the rows that were not read."""
        return not self.complete and (not self.ranked or is_namesake(self.companies[-1]))


class Officers(Value):
    officers: tuple[Officer, ...]
    """Those in office whose names can be read."""
    masked: tuple[Officer, ...] = ()
    """Those in office whose names are masks, as in `J** K*******`."""
    former: tuple[FormerParty, ...] = ()
    complete: bool = True
    """False when the register holds officers that were not read, or masks their names."""
    cut_short: bool = False
    """Whether the register's list goes on past what was read."""
    failure: Missing | None = None
    """The call that failed after some officers had been read."""
    provenance: Provenance


class VatStatus(Value):
    vat: str
    valid: bool
    status_text: str | None = None
    name: str | None = None
    """None where the member state withholds it."""
    address: str | None = None
    number: str | None = None
    """The company's register number, where the VAT register gives it."""
    provenance: Provenance

    @property
    def is_groups(self) -> bool:
        """Whether several companies share the number, and the tax office names their group."""
        return _VAT_GROUP.search(self.name or "") is not None


class BankAccountMatch(Value):
    belongs_to_company: bool
    provenance: Provenance
