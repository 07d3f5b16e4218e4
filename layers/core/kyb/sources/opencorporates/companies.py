"""Reads OpenCorporates' company records."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from kyb.domain.identity.country import country_of, parse_jurisdiction
from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.run.company import Company, CompanyStatus, Matches, RedFlag
from kyb.domain.run.party import Capacity, FormerParty, Officer, Party
from kyb.domain.value import Value
from kyb.sources.country_names import as_country
from kyb.sources.fields import (
    Row,
    as_birth_date,
    as_date,
    as_line,
    as_rows,
    departed,
    gone,
    in_office,
    named_company,
    organisation_id,
    person_id,
)
from kyb.sources.source import Reply

SITE = "https://opencorporates.com"
REGIONAL = ("US", "CA", "AE")
"""Countries whose registers OpenCorporates tells apart by region."""
_PARENT_FIELDS = ("controlling_entity", "ultimate_controlling_company", "home_company")

# A status is the register's own free text, in its own language.
_INSOLVENT = re.compile(
    r"li[qk][uvw]ida|insolv|bankr|receiver|administration|voluntary arrangement|winding.up"
    r"|konkurs|upadło|faill|fallim|concurs|redressement|abwicklung|examinership"
)
_DOUBTFUL = re.compile(
    r"delinquent|suspend|forfeit|revoked|default|not in good|bad standing|void|dissol|inactive|struck|closed"
    r"|cancel|terminat|withdrawn|expired|merged|removed|deleted|deregist|ceased"
    r"|gelöscht|aufgelöst|radi[ée]|ontbonden|extin[gt]|cessat|wykreślon|slettet|ophørt"
)
_CAPACITIES: dict[Capacity, re.Pattern[str]] = {
    "receiver": re.compile(r"li[qk][uvw]ida[dt]|receiver|insolvenz|judicial|curator|abwickler"),
    "auxiliary": re.compile(r"^(company |corporate |nominee )?secretary$|agent|audit|pro[ck]ur|incorporator"),
}
_ACTIVE = re.compile(r"(current )?active\b|(in )?good standing")


class CompanyDetails(Value):
    company: Company
    officers: tuple[Officer, ...] = ()
    """Current officers. None listed means no data."""
    ultimate_beneficial_owners: tuple[Party, ...] = ()
    """Names only, and unreliable: the list is often empty or out of date."""
    controlling_entity: str | None = None
    parents: tuple[Party, ...] = ()
    """The companies that are said to control it, and the one whose branch it is."""
    former_officers: tuple[FormerParty, ...] = ()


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
        ranked=True,
        provenance=reply.provenance(f"{SITE}/companies?{urlencode({'q': query})}"),
    )


def read_details(reply: Reply) -> CompanyDetails:
    record = reply.json()["results"]["company"]
    company = _company(record, reply)
    filed_at = f"{company.country}/{company.number}"
    officers = [row["officer"] for row in as_rows(record.get("officers") or [])]
    serving = tuple(
        _officer(row, filed_at) for row in officers if not (row.get("end_date") or row.get("inactive"))
    )
    former = (
        departed(named_party(row, filed_at), _position(row), as_date(row["end_date"]))
        for row in officers
        if row.get("end_date") and row.get("name")
    )
    parents = (record.get(field) or {} for field in _PARENT_FIELDS)
    owners = (
        row.get("ultimate_beneficial_owner", row)
        for row in as_rows(record.get("ultimate_beneficial_owners") or [])
    )
    return CompanyDetails(
        company=company,
        officers=serving,
        former_officers=gone(former, serving),
        parents=tuple(dict.fromkeys(_parent(row, filed_at) for row in parents if row.get("name"))),
        ultimate_beneficial_owners=tuple(named_party(row, filed_at) for row in owners),
        controlling_entity=(record.get("controlling_entity") or {}).get("name"),
    )


def _position(row: Row) -> str:
    return row.get("position") or "officer"


def _officer(row: Row, filed_at: str) -> Officer:
    capacities = (
        capacity for capacity, words in _CAPACITIES.items() if words.search(_position(row).casefold())
    )
    return in_office(named_party(row, filed_at), _position(row), next(capacities, "director"))


def _parent(row: Row, filed_at: str) -> Party:
    return named_company(row["name"], filed_at, _home(row), row.get("company_number"))


def _home(company: Row) -> str | None:
    return as_jurisdiction(company.get("jurisdiction_code") or "") or None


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
        residence=as_country(row.get("country_of_residence")),
        address_country=_last_line(row.get("address")),
    )


def _last_line(address: object) -> str | None:
    """The country that ends an address. Two letters there are more often a state's."""
    last = address.get("country") if isinstance(address, dict) else str(address or "").rpartition(",")[2]
    return parse_jurisdiction(last) if last and len(last.strip()) > 3 else None


def _company(record: Row, reply: Reply) -> Company:
    code, number, source = record["jurisdiction_code"], record["company_number"], record.get("source") or {}
    status_text = record.get("current_status")
    return Company(
        name=as_line(record["name"]),
        country=as_jurisdiction(code),
        number=number,
        status=_status(record),
        status_text=status_text,
        incorporated_on=as_date(record.get("incorporation_date")),
        dissolved_on=as_date(record.get("dissolution_date")),
        address=" ".join((record.get("registered_address_in_full") or "").split()) or None,
        address_country=_last_line(record.get("registered_address")),
        home_country=_home(record.get("home_company") or {}),
        legal_form=record.get("company_type"),
        former_names=_names(record.get("previous_names")),
        other_names=_names(record.get("alternative_names")),
        is_branch=bool(record.get("branch") or record.get("branch_status")),
        red_flags=tuple(_red_flags(record)),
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


def _red_flags(record: Row) -> Iterator[RedFlag]:
    words = record.get("current_status") or ""
    if re.search(r"strike.off", words, re.IGNORECASE):
        yield RedFlag(code="strike_off_proposed", detail="There is a proposal to strike the company off.")
    # A document can stand in for a status that is merely unknown, but not for a bad one.
    elif _status(record) == "unknown" and _DOUBTFUL.search(words.casefold()):
        yield RedFlag(code="register_warning", sign=words, detail=f'Its register calls it "{words}".')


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
