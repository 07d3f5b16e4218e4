"""Reads what EDGAR knows of one filer, with the list of its filings."""

import re
from datetime import timedelta
from typing import NamedTuple

from kyb.domain.run.company import Company, Industry
from kyb.sources.country_names import as_country
from kyb.sources.fields import Row, as_line, as_rows, joined, require_same
from kyb.sources.source import Reply
from kyb.sources.us_sec.titles import spelled_out

SITE = "https://www.sec.gov"
_EXCHANGES = re.compile("Nasdaq|NYSE|CBOE", re.IGNORECASE)
"""Trading over the counter is no listing."""
_STATE = re.compile("[A-Z]{2}")
"""EDGAR's codes for foreign places have a digit. `X1` is the United States as a whole."""
_SCHEDULES = re.compile("SCHEDULE 13[DG](/A)?")
_INSIDER_REPORTS = re.compile("[34](/A)?")
_RECENT = timedelta(days=730)
_SHORT_LIST = 50
_XML_SINCE = "2024-12-18"
_ANNUAL_REPORTS_FROM_ABROAD = ("20-F", "40-F")


class Filer(NamedTuple):
    cik: int
    company: Company
    exchange: str | None
    schedules: list[str]
    """The paths of holders' filings, the newest first."""
    insider_reports: list[str]
    older_lists: list[str]
    """The files in which its list of filings goes on, as far back as schedules can be read."""


def read_filer(cik: int, reply: Reply) -> Filer | None:
    """None for a filer that was formed abroad."""
    record = reply.json()
    require_same(cik, int(record["cik"]))
    office, state = _office(record), record.get("stateOfIncorporation") or ""
    filings = record["filings"]["recent"]
    if _is_foreign(state, office, filings["form"]):
        return None
    name, *other_orders = spelled_out(as_line(record["name"]))
    company = Company(
        name=name,
        other_names=tuple(other_orders),
        country=f"US-{state}" if _STATE.fullmatch(state) else "US",
        number=f"{cik:010}",
        lei=record.get("lei") or None,
        address=joined(*map(office.get, ("street1", "street2", "city", "stateOrCountry", "zipCode"))) or None,
        address_country=_country_abroad(office),
        former_names=tuple(spelled_out(as_line(row["name"]))[0] for row in record.get("formerNames") or ()),
        industries=(Industry(scheme="us_sic", code=record["sic"]),) if record.get("sic") else (),
        provenance=reply.provenance(f"{SITE}/edgar/browse/?CIK={cik}"),
    )
    exchanges = [name for name in record["exchanges"] if name and _EXCHANGES.match(name)]
    older = as_rows(record["filings"].get("files") or [])
    return Filer(
        cik=cik,
        company=company,
        exchange=exchanges[0] if exchanges and record["tickers"] else None,
        schedules=schedule_paths(cik, filings),
        insider_reports=_paths(
            cik, filings, _INSIDER_REPORTS, since=f"{reply.retrieved_at - _RECENT:%Y-%m-%d}"
        ),
        older_lists=[row["name"] for row in older if row["filingTo"] >= _XML_SINCE],
    )


def _office(record: Row) -> Row:
    addresses = record.get("addresses") or {}
    offices = (addresses.get(kind) or {} for kind in ("business", "mailing"))
    return next((office for office in offices if any(office.values())), {})


def _is_foreign(state: str, office: Row, forms: list[str]) -> bool:
    """The annual report's form comes first, since EDGAR has some foreign companies as formed in `DC`."""
    newest_report = next((form for form in forms if form in ("10-K", *_ANNUAL_REPORTS_FROM_ABROAD)), None)
    if newest_report in _ANNUAL_REPORTS_FROM_ABROAD:
        return True
    return not _is_american(state) if state else _is_abroad(office)


def _is_american(code: str) -> bool:
    return code == "X1" or _STATE.fullmatch(code) is not None


def _is_abroad(office: Row) -> bool:
    code = office.get("stateOrCountry") or office.get("countryCode") or "X1"
    return bool(office.get("isForeignLocation")) or not _is_american(code)


def _country_abroad(office: Row) -> str | None:
    """A province comes before its country, as in `Ontario, Canada`."""
    if not _is_abroad(office):
        return None
    place = office.get("country") or office.get("stateOrCountryDescription") or ""
    return as_country(place) or as_country(place.rpartition(",")[2])


def schedule_paths(cik: int, filings: Row) -> list[str]:
    """A bank files thousands about others. Those have no file number in its own list, and are left out.

    EDGAR does not promise that, so a short list is read whole.
    """
    paths = _paths(cik, filings, _SCHEDULES)
    if len(paths) <= _SHORT_LIST or "fileNumber" not in filings:
        return paths
    rows = zip(filings["form"], filings["fileNumber"], strict=True)
    numbered = filings | {"form": [form if number else "" for form, number in rows]}
    return _paths(cik, numbered, _SCHEDULES) or paths


def _paths(cik: int, filings: Row, forms: re.Pattern[str], since: str = "") -> list[str]:
    columns = (filings[name] for name in ("form", "filingDate", "accessionNumber", "primaryDocument"))
    paths = []
    for form, filed_on, accession, document in zip(*columns, strict=True):
        # The folder before a document's name holds its rendering as HTML.
        path = f"{accession.replace('-', '')}/{document.rpartition('/')[2]}"
        if forms.fullmatch(form) and filed_on >= since and re.fullmatch(r"\d+/[\w.-]+\.xml", path, re.ASCII):
            paths.append(f"/Archives/edgar/data/{cik}/{path}")
    return paths
