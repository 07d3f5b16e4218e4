"""Reads a company's profile, and the shorter rows of a search."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from kyb.domain.company import Company, CompanyStatus, RedFlag, RedFlagCode
from kyb.domain.identifiers import same_number
from kyb.sources.fields import Row, as_date, as_line, as_rows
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


@dataclass(frozen=True)
class Profile:
    number: str
    company: Company
    has_exemptions: bool
    has_protected_owner: bool


def search_url(name: str) -> str:
    return f"{SITE}/search/companies?{urlencode({'q': name})}"


def read_profile(number: str, reply: Reply) -> Profile:
    body = reply.json()
    if not same_number(body["company_number"], number):
        raise ValueError("the record of another company")
    office = body.get("registered_office_address") or {}
    address = ", ".join(office[part].strip() for part in _ADDRESS_PARTS if office.get(part))
    return Profile(
        number=number,
        company=_company(body, reply, name=body["company_name"], form=body.get("type"), address=address),
        has_exemptions="exemptions" in (body.get("links") or {}),
        has_protected_owner=body.get("has_super_secure_pscs") is True,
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
    status = record.get("company_status")
    return Company(
        name=as_line(name),
        country="GB",
        number=record["company_number"],
        status=_STATUSES.get(status or "", "unknown"),
        status_text=record.get("company_status_detail") or status,
        incorporated_on=as_date(record.get("date_of_creation")),
        dissolved_on=as_date(record.get("date_of_cessation")),
        address=" ".join(address.split()) or None,
        legal_form=form,
        former_names=tuple(row["name"] for row in as_rows(record.get("previous_company_names") or [])),
        is_branch=form in _BRANCH_TYPES,
        red_flags=_red_flags(record, address),
        provenance=reply.provenance(f"{SITE}/company/{quote(record['company_number'], safe='')}"),
    )


def _red_flags(record: Row, address: str) -> tuple[RedFlag, ...]:
    accounts, confirmation = record.get("accounts") or {}, record.get("confirmation_statement") or {}
    signs: list[tuple[object, RedFlagCode, str]] = [
        (
            record.get("has_insolvency_history") or record.get("has_been_liquidated"),
            "insolvency_history",
            "The register records insolvency proceedings, past or present.",
        ),
        (
            record.get("company_status_detail") == "active-proposal-to-strike-off",
            "strike_off_proposed",
            "There is a proposal to strike the company off the register.",
        ),
        (
            accounts.get("overdue") or (accounts.get("next_accounts") or {}).get("overdue"),
            "filings_overdue",
            "The accounts are overdue.",
        ),
        (confirmation.get("overdue"), "filings_overdue", "The confirmation statement is overdue."),
        (
            _DEFAULT_ADDRESS.search(address),
            "address_default",
            "The registered office is the registrar's default address.",
        ),
        (
            record.get("registered_office_is_in_dispute"),
            "address_disputed",
            "The registered office is in dispute.",
        ),
        (
            record.get("undeliverable_registered_office_address"),
            "address_disputed",
            "Post to the registered office cannot be delivered.",
        ),
    ]
    return tuple(RedFlag(code=code, detail=detail) for stated, code, detail in signs if stated)
