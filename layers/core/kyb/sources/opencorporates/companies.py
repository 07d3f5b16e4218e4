"""Reads OpenCorporates' company records."""

import re
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from kyb.domain.company import Company, CompanyStatus, Matches, RedFlag
from kyb.domain.country import country_of
from kyb.domain.legal_forms import split_legal_form
from kyb.domain.party import Officer, Party
from kyb.domain.value import Value
from kyb.sources.fields import Row, as_birth_date, as_date, as_line, as_rows, organisation_id, person_id
from kyb.sources.source import Reply

SITE = "https://opencorporates.com"
REGIONAL = ("US", "CA", "AE")
"""Countries whose registers OpenCorporates tells apart by region."""

# A status is the register's own free text, in its own language.
_INSOLVENT = re.compile(
    r"li[qk][uvw]ida|insolv|bankr|receiver|administration|voluntary arrangement|winding.up"
    r"|konkurs|upadło|faill|fallim|concurs|redressement|abwicklung"
)
_DOUBTFUL = re.compile(r"delinquent|suspend|forfeit|revoked|default|not in good|void|dissol|inactive|struck")
_ACTIVE = re.compile(r"(current )?active\b|(in )?good standing")


class CompanyDetails(Value):
    company: Company
    officers: tuple[Officer, ...] = ()
    """Current officers. None listed means no data."""
    ultimate_beneficial_owners: tuple[Party, ...] = ()
    """Names only, and unreliable: the list is often empty or out of date."""
    controlling_entity: str | None = None


def jurisdiction_code(jurisdiction: str) -> str:
    """`US-DE` is `us_de`."""
    country = country_of(jurisdiction)
    return (jurisdiction if country in REGIONAL else country).lower().replace("-", "_")


def as_jurisdiction(code: str) -> str:
    return code.upper().replace("_", "-")


def as_time(text: str | None) -> datetime | None:
    if not text:
        return None
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def read_matches(query: str, reply: Reply) -> Matches:
    results = reply.json()["results"]
    companies = tuple(_company(row["company"], reply) for row in as_rows(results["companies"]))
    total = int(results.get("total_count") or 0)
    if total and not companies:
        raise ValueError("rows are counted and not given")
    return Matches(
        companies=companies,
        complete=total <= len(companies),
        provenance=reply.provenance(f"{SITE}/companies?{urlencode({'q': query})}"),
    )


def read_details(reply: Reply) -> CompanyDetails:
    record = reply.json()["results"]["company"]
    company = _company(record, reply)
    filed_at = f"{company.country}/{company.number}"
    officers = (row["officer"] for row in as_rows(record.get("officers") or []))
    owners = (
        row.get("ultimate_beneficial_owner", row)
        for row in as_rows(record.get("ultimate_beneficial_owners") or [])
    )
    return CompanyDetails(
        company=company,
        officers=tuple(
            Officer(**named_party(row, filed_at).model_dump(), role=row.get("position") or "officer")
            for row in officers
            if not row.get("end_date") and not row.get("inactive")
        ),
        ultimate_beneficial_owners=tuple(named_party(row, filed_at) for row in owners),
        controlling_entity=(record.get("controlling_entity") or {}).get("name"),
    )


def named_party(row: Row, filed_at: str) -> Party:
    """Only a legal form hints at a company among officers and owners, and some forms are also surnames."""
    name = as_line(row["name"])
    if not row.get("date_of_birth") and split_legal_form(name)[1]:
        return Party(id=organisation_id(name, None, None, filed_at), name=name, kind="other")
    return person(row, filed_at)


def person(row: Row, filed_at: str) -> Party:
    name, born = as_line(row["name"]), as_birth_date(row.get("date_of_birth"))
    return Party(
        id=person_id(name, born, filed_at),
        name=name,
        kind="person",
        birth_date=born,
        nationality=row.get("nationality"),
    )


def _company(record: Row, reply: Reply) -> Company:
    code, number, source = record["jurisdiction_code"], record["company_number"], record.get("source") or {}
    status_text = record.get("current_status")
    strike_off = RedFlag(code="strike_off_proposed", detail="There is a proposal to strike the company off.")
    return Company(
        name=as_line(record["name"]),
        country=as_jurisdiction(code),
        number=number,
        status=_status(record),
        status_text=status_text,
        incorporated_on=as_date(record.get("incorporation_date")),
        dissolved_on=as_date(record.get("dissolution_date")),
        address=" ".join((record.get("registered_address_in_full") or "").split()) or None,
        legal_form=record.get("company_type"),
        former_names=_names(record.get("previous_names")),
        other_names=_names(record.get("alternative_names")),
        is_branch=bool(record.get("branch") or record.get("branch_status")),
        red_flags=(strike_off,) if re.search(r"strike.off", status_text or "", re.I) else (),
        provenance=reply.provenance(
            f"{SITE}/companies/{quote(code, safe='')}/{quote(number, safe='')}",
            refreshed_at=as_time(
                source.get("retrieved_at") or record.get("retrieved_at") or record.get("updated_at")
            ),
            publisher=source.get("publisher"),
            publisher_url=source.get("url"),
            terms=source.get("terms"),
        ),
    )


def _names(rows: object) -> tuple[str, ...]:
    return tuple(row["company_name"] for row in as_rows(rows or []))


def _status(record: Row) -> CompanyStatus:
    words = (record.get("current_status") or "").casefold()
    if record.get("dissolution_date") and record.get("inactive") is not False:
        return "dissolved"
    if _INSOLVENT.search(words):
        return "insolvent"
    if record.get("inactive") is True:
        return "dissolved"
    if _DOUBTFUL.search(words):
        return "unknown"
    return "active" if record.get("inactive") is False or _ACTIVE.match(words) else "unknown"
