"""Reads what EDGAR knows of one filer, with the list of its filings."""

import re
from dataclasses import dataclass
from datetime import timedelta

from kyb.domain.run.company import Company, Industry
from kyb.sources.fields import Row, as_line, joined
from kyb.sources.source import Reply

SITE = "https://www.sec.gov"
_EXCHANGES = re.compile("Nasdaq|NYSE|CBOE", re.IGNORECASE)
"""Trading over the counter is no listing."""
_STATE = re.compile("[A-Z]{2}")
"""EDGAR's codes for foreign places have a digit. `X1` is the United States as a whole."""
_SCHEDULES = re.compile("SCHEDULE 13[DG](/A)?")
_INSIDER_REPORTS = re.compile("[34](/A)?")
_RECENT = timedelta(days=730)


@dataclass(frozen=True)
class Filer:
    cik: int
    company: Company
    exchange: str | None
    schedules: list[str]
    """The paths of holders' filings, the newest first."""
    insider_reports: list[str]


def read_filer(cik: int, reply: Reply) -> Filer | None:
    """None for a filer that was formed abroad."""
    record = reply.json()
    if int(record["cik"]) != cik:
        raise ValueError("another filer")
    office = (record.get("addresses") or {}).get("business") or {}
    state = record.get("stateOfIncorporation") or ""
    place = state or office.get("stateOrCountry") or "X1"
    if place != "X1" and not _STATE.fullmatch(place):
        return None
    company = Company(
        name=as_line(record["name"]),
        country=f"US-{state}" if _STATE.fullmatch(state) else "US",
        number=f"{cik:010}",
        lei=record.get("lei") or None,
        address=joined(*map(office.get, ("street1", "street2", "city", "stateOrCountry", "zipCode"))) or None,
        former_names=tuple(row["name"] for row in record.get("formerNames") or ()),
        industries=(Industry(scheme="us_sic", code=record["sic"]),) if record.get("sic") else (),
        provenance=reply.provenance(f"{SITE}/edgar/browse/?CIK={cik}"),
    )
    exchanges = [name for name in record["exchanges"] if name and _EXCHANGES.match(name)]
    filings = record["filings"]["recent"]
    return Filer(
        cik=cik,
        company=company,
        exchange=exchanges[0] if exchanges and record["tickers"] else None,
        schedules=_paths(cik, filings, _SCHEDULES),
        insider_reports=_paths(
            cik, filings, _INSIDER_REPORTS, since=f"{reply.retrieved_at - _RECENT:%Y-%m-%d}"
        ),
    )


def _paths(cik: int, filings: Row, forms: re.Pattern[str], since: str = "") -> list[str]:
    columns = (filings[name] for name in ("form", "filingDate", "accessionNumber", "primaryDocument"))
    paths = []
    for form, filed_on, accession, document in zip(*columns, strict=True):
        # The folder before a document's name holds its rendering as HTML.
        path = f"{accession.replace('-', '')}/{document.rpartition('/')[2]}"
        if forms.fullmatch(form) and filed_on >= since and re.fullmatch(r"\d+/[\w.-]+\.xml", path, re.ASCII):
            paths.append(f"/Archives/edgar/data/{cik}/{path}")
    return paths
