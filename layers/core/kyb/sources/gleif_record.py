"""Reads one of GLEIF's LEI records."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.identifiers import company_number
from kyb.domain.run.company import Company, CompanyStatus, RedFlag
from kyb.sources.source import Reply, segment

NATIONAL_REGISTERS = {
    "GB": ("RA000585", "RA000586", "RA000587"),
    "PL": ("RA000484",),
    "FR": ("RA000189", "RA000192"),
    "NO": ("RA000472",),
    "CZ": ("RA000163",),
    "SK": ("RA000526",),
    "LV": ("RA000423",),
    "GR": ("RA000685",),
    "BR": ("RA000681",),
    "US-DE": ("RA000602",),
}
"""GLEIF's codes for the company register. A regulator's or a tax office's number is not that register's."""
_NO_REGISTER = ("RA777777", "RA888888", "RA999999")
_VOID = ("ANNULLED", "DUPLICATE")
_INSOLVENCY = ("BANKRUPTCY", "INSOLVENCY", "LIQUIDATION", "VOLUNTARY_ARRANGEMENT", "DISSOLUTION")
_ENDED = ("RETIRED", "MERGED")
"""Of an LEI whose holder has ceased to exist."""


class Record(NamedTuple):
    lei: str
    company: Company
    links: dict[str, tuple[str, ...]]
    """For each relationship, the kinds of link that GLEIF offers."""
    void: bool
    """The LEI was issued in error."""


def read_record(reply: Reply, data: Any) -> Record:
    lei, entity, registration = (data["attributes"][part] for part in ("lei", "entity", "registration"))
    country = parse_jurisdiction(entity.get("jurisdiction") or "") or entity["legalAddress"]["country"]
    names = [*(entity.get("otherNames") or ()), *(entity.get("transliteratedOtherNames") or ())]
    events = [event for group in entity.get("eventGroups") or () for event in group["events"]]
    insolvencies = [event["status"] for event in events if event["type"] in _INSOLVENCY]
    has_ended = registration["status"] in _ENDED or (entity.get("expiration") or {}).get("date")
    # The head office tells more of where a company is than its registered agent does.
    office = entity.get("headquartersAddress") or entity["legalAddress"]
    history = RedFlag(code="insolvency_history", detail="GLEIF records completed insolvency proceedings.")
    void = registration["status"] in _VOID
    company = Company(
        name=entity["legalName"]["name"],
        country=country,
        number=_number(entity, country),
        lei=lei,
        status="unknown" if void else _status("INACTIVE" if has_ended else entity["status"], insolvencies),
        status_text=f"{entity['status']}, LEI {registration['status']}",
        incorporated_on=_day(entity.get("creationDate")),
        address=_address(entity["legalAddress"]),
        address_country=office.get("country"),
        former_names=tuple(it["name"] for it in names if it["type"] == "PREVIOUS_LEGAL_NAME"),
        other_names=tuple(it["name"] for it in names if it["type"] != "PREVIOUS_LEGAL_NAME"),
        is_branch=entity.get("category") == "BRANCH",
        red_flags=(history,) if "COMPLETED" in insolvencies else (),
        provenance=reply.provenance(
            f"https://search.gleif.org/#/record/{segment(lei)}", refreshed_at=_last_vouched_for(registration)
        ),
    )
    links = {name: tuple(it.get("links", ())) for name, it in data.get("relationships", {}).items()}
    return Record(lei, company, links, void)


def _number(entity: Any, country: str) -> str | None:
    authority = (entity.get("registeredAt") or {}).get("id")
    if country in NATIONAL_REGISTERS:
        in_company_register = authority in NATIONAL_REGISTERS[country]
    else:
        # A fund's number is its regulator's.
        in_company_register = authority not in _NO_REGISTER and entity.get("category") != "FUND"
    if not (in_company_register and entity.get("registeredAs")):
        return None
    try:
        return company_number(entity["registeredAs"], country)
    except ValueError:
        return None


def _status(stated: str, insolvencies: list[str]) -> CompanyStatus:
    if stated == "ACTIVE":
        return "insolvent" if "IN_PROGRESS" in insolvencies else "active"
    return "dissolved" if stated == "INACTIVE" else "unknown"


def _last_vouched_for(registration: Any) -> datetime | None:
    """An issued LEI is current. A lapsed one is still edited now and then, with no look at the register."""
    if registration["status"] == "ISSUED":
        return None
    moments = filter(None, (registration["lastUpdateDate"], registration.get("nextRenewalDate")))
    return min(map(datetime.fromisoformat, moments))


def _day(moment: str | None) -> date | None:
    """GLEIF stores a local midnight in UTC, which can fall on the day before."""
    return (datetime.fromisoformat(moment) + timedelta(hours=12)).date() if moment else None


def _address(place: Any) -> str:
    parts = (*place.get("addressLines", ()), place.get("city"), place.get("postalCode"), place["country"])
    return ", ".join(filter(None, parts))
