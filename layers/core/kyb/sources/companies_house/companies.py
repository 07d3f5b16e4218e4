"""Reads a company's profile, and the shorter rows of a search."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, urlencode

from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.run.company import Company, CompanyStatus, Industry, RedFlag
from kyb.sources.companies_house.fields import date_or_none, is_true, part
from kyb.sources.companies_house.places import place_of, place_of_address
from kyb.sources.fields import Row, as_line, as_rows
from kyb.sources.source import Reply

SITE = "https://find-and-update.company-information.service.gov.uk"

_STATUSES: dict[str, CompanyStatus] = {
    "active": "active",
    "open": "active",
    "registered": "active",
    "dissolved": "dissolved",
    "closed": "dissolved",
    "converted-closed": "dissolved",
    "removed": "dissolved",
    "administration": "insolvent",
    "insolvency-proceedings": "insolvent",
    "liquidation": "insolvent",
    "receivership": "insolvent",
    "voluntary-arrangement": "insolvent",
}
# Any other detail, beside an active status, says that the company has gone or is going.
_HARMLESS_DETAILS = (
    "active",
    "converted-to-plc",
    "converted-to-uk-societas",
    "converted-to-ukeig",
    "transformed-to-se",
)
_STRIKE_OFF = "active-proposal-to-strike-off"
_BRANCH_TYPES = ("uk-establishment", "oversea-company", "eeig-establishment")
_ADDRESS_PARTS = (
    "care_of",
    "po_box",
    "premises",
    "address_line_1",
    "address_line_2",
    "locality",
    "region",
    "postal_code",
    "country",
)
# Where the registrar moves a company whose own address was found to be false.
_DEFAULT_ADDRESS = re.compile(r"\b4385\b.*\b(cardiff|cf14 ?8lh)|companies house default address", re.I)


class Profile(NamedTuple):
    number: str
    company: Company
    has_exemptions: bool
    has_protected_owner: bool

    @property
    def is_private(self) -> bool:
        """A private company may not offer its shares to the public, so none is listed."""
        named_so = not split_legal_form(self.company.name)[1].isdisjoint({"ltd", "llp"})
        return named_so and (self.company.legal_form or "").startswith(("ltd", "llp", "private-"))


def search_url(name: str) -> str:
    return f"{SITE}/search/companies?{urlencode({'q': name})}"


def read_profile(number: str, reply: Reply) -> Profile:
    body = reply.json()
    if not same_number(body["company_number"], number):
        raise ValueError("the record of another company")
    office = part(body, "registered_office_address")
    address = ", ".join(str(office[line]).strip() for line in _ADDRESS_PARTS if office.get(line))
    return Profile(
        number=number,
        company=_company(body, reply, name=body["company_name"], form=body.get("type"), address=address),
        has_exemptions="exemptions" in part(body, "links"),
        has_protected_owner=is_true(body.get("has_super_secure_pscs")),
    )


def read_search_row(row: Row, reply: Reply) -> Company | None:
    if row["company_number"] and not row.get("title"):
        return None
    address = row.get("address_snippet") or ""
    company = _company(row, reply, name=row["title"], form=row.get("company_type"), address=address)
    # The snippet holds the former names that the search matched, less their legal forms.
    former_names = (name.strip() for name in (row.get("snippet") or "").split("·"))
    return company.model_copy(update={"former_names": tuple(filter(None, former_names))})


def _company(record: Row, reply: Reply, *, name: str, form: str | None, address: str) -> Company:
    status, abroad = record.get("company_status"), part(record, "foreign_company_details")
    home = part(abroad, "originating_registry")
    former_names = (row.get("name") for row in as_rows(record.get("previous_company_names") or []))
    return Company(
        name=as_line(name),
        country="GB",
        number=record["company_number"],
        status=_STATUSES.get(status or "", "unknown"),
        status_text=record.get("company_status_detail") or status,
        incorporated_on=date_or_none(record.get("date_of_creation")),
        dissolved_on=date_or_none(record.get("date_of_cessation")),
        address=" ".join(address.split()) or None,
        legal_form=form,
        former_names=tuple(filter(None, former_names)),
        is_branch=form in _BRANCH_TYPES,
        address_country=place_of_address(record.get("registered_office_address")),
        home_country=place_of(home.get("country"), abroad.get("governed_by"), home.get("name")),
        industries=tuple(Industry(scheme="uk_sic", code=str(code)) for code in record.get("sic_codes") or ()),
        red_flags=tuple(_red_flags(record, address)),
        provenance=reply.provenance(f"{SITE}/company/{quote(record['company_number'], safe='')}"),
    )


def _red_flags(record: Row, address: str) -> Iterator[RedFlag]:
    accounts, confirmation = part(record, "accounts"), part(record, "confirmation_statement")
    is_active = _STATUSES.get(record.get("company_status") or "") == "active"
    detail = record.get("company_status_detail") or "active"
    if (
        is_true(record.get("has_insolvency_history"))
        or is_true(record.get("has_been_liquidated"))
        or part(record, "links").get("insolvency")
    ):
        text = "The register records insolvency proceedings, past or present."
        yield RedFlag(code="insolvency_history", detail=text)
    if is_active and detail not in (*_HARMLESS_DETAILS, _STRIKE_OFF):
        text = f'The company is shown as active, but with the remark "{detail}".'
        yield RedFlag(code="register_warning", sign=detail, detail=text)
    if detail == _STRIKE_OFF:
        text = "There is a proposal to strike the company off the register."
        yield RedFlag(code="strike_off_proposed", detail=text)
    if is_true(accounts.get("overdue")) or is_true(part(accounts, "next_accounts").get("overdue")):
        yield RedFlag(code="filings_overdue", sign="accounts", detail="The accounts are overdue.")
    if is_true(confirmation.get("overdue")):
        text = "The confirmation statement is overdue."
        yield RedFlag(code="filings_overdue", sign="confirmation", detail=text)
    if _DEFAULT_ADDRESS.search(address):
        text = "The registered office is the registrar's default address."
        yield RedFlag(code="address_default", detail=text)
    if is_true(record.get("registered_office_is_in_dispute")):
        yield RedFlag(code="address_disputed", sign="dispute", detail="The registered office is in dispute.")
    if is_true(record.get("undeliverable_registered_office_address")):
        text = "Post to the registered office cannot be delivered."
        yield RedFlag(code="address_disputed", sign="undeliverable", detail=text)
