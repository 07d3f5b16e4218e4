"""Which questions are put to GEMI. One reply holds a company's status, officers and partners."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, Matches, Officers
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.fields import Row, as_date, as_line, as_rows, joined, require_same
from kyb.sources.gr_gemi import parties
from kyb.sources.gr_gemi.alphabet import capitals, romanised
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, not_found, segment, throttling_with

T = TypeVar("T")

_SITE = "https://publicity.businessportal.gr"
_STATUSES: dict[int, CompanyStatus] = {
    3: "active",
    # Bankrupt, in liquidation, in conciliation or in forced management.
    **dict.fromkeys((5, 7, 15, 19), "insolvent"),
    # Deleted: plainly, by merger or by division.
    **dict.fromkeys((17, 18, 20), "dissolved"),
}


def _search(terms: Mapping[str, str], *, may_be_absent: bool = True) -> Question:
    return Question("search", "/companies", {**terms, "resultsSize": 50}, may_be_absent=may_be_absent)


class Gemi(Registry):
    source = Source(
        name="gr_gemi",
        title="Greece's GEMI",
        base_url="https://opendata-api.businessportal.gr/api/opendata/v1",
        offers="Greek companies, their officers and their partners with shares, but no shareholders",
        probe=_search({"afm": "094447184"}, may_be_absent=False),
        probe_field="searchResults",
        authorize=lambda key: {"api_key": key},
        key_from="https://opendata.businessportal.gr/register",
        rate_limits=(RateLimit(calls=8, window_s=60),),
        classify=throttling_with(503),
    )
    countries = frozenset({"GR"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        return self.asker.ask(self.source, _search({"name": name}), _matches)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, _company)

    def company_by_vat(self, vat: str) -> Company | Missing:
        found = self.asker.ask(self.source, _search({"afm": vat[2:]}), _matches)
        if isinstance(found, Missing):
            return found
        # A company's branches share its tax number, and so does a form that it has been converted from.
        holders = [company for company in found.companies if company.vat == vat and not company.is_branch]
        return min(holders, key=lambda company: company.status == "dissolved", default=not_found(self.source))

    def officers(self, company: Company) -> Officers | Missing:
        return self._read(company.number, parties.officers)

    def owners(self, company: Company) -> Owners | Missing:
        return self._read(company.number, parties.owners)

    def _read(self, number: str | None, read: Callable[[Row, Provenance], T]) -> T | Missing:
        if not number:
            return self._not_offered("look up a company without its GEMI number")

        def ours(reply: Reply) -> T:
            record = reply.json()
            require_same(int(number), int(record["arGemi"]))
            return read(record, _provenance(reply, record))

        question = Question("company", f"/companies/{segment(number)}", may_be_absent=True)
        return self.asker.ask(self.source, question, ours)


def _provenance(reply: Reply, record: Row) -> Provenance:
    return reply.provenance(f"{_SITE}/company/{int(record['arGemi'])}", terms="ODC-BY 1.0")


def _matches(reply: Reply) -> Matches | Missing:
    page = reply.json()
    if (total := page["searchMetadata"]["totalCount"]) == 0:
        return not_found(Gemi.source)
    first, *others = (
        _company(record, _provenance(reply, record)) for record in as_rows(page["searchResults"])
    )
    return Matches(
        companies=(first, *others), complete=total <= 1 + len(others), provenance=reply.provenance(_SITE)
    )


def _company(record: Row, provenance: Provenance) -> Company:
    name, stated = as_line(record["coNameEl"]), record["status"] or {}
    status = _STATUSES.get(stated.get("id", 0), "unknown")
    if status == "active" and "ΥΠΟ ΕΚΚΑΘΑΡΙΣΗ" in capitals(name):
        status = "insolvent"
    other_names = (
        other for field in ("coNamesEn", "coTitlesEl", "coTitlesEn") for other in record.get(field) or ()
    )
    street = joined(record.get("street"), record.get("streetNumber"), by=" ")
    town = record.get("city") or (record.get("municipality") or {}).get("descr")
    activities = [row for row in record.get("activities") or () if not row.get("dtTo")]
    activities.sort(key=lambda row: row.get("type") != "Κύρια")
    return Company(
        name=name,
        country="GR",
        number=str(int(record["arGemi"])),
        status=status,
        status_text=stated.get("descr"),
        incorporated_on=as_date(record.get("incorporationDate")),
        dissolved_on=as_date(record.get("lastStatusChange")) if status == "dissolved" else None,
        address=joined(street, joined(record.get("zipCode"), town, by=" ")) or None,
        legal_form=(record.get("legalType") or {}).get("descr"),
        vat=f"EL{record['afm']}" if record.get("afm") else None,
        other_names=tuple(dict.fromkeys(filter(None, map(joined, (*other_names, romanised(name)))))),
        is_branch=bool(record.get("isBranch")),
        industries=tuple(Industry(scheme="nace", code=str(row["activity"]["id"])) for row in activities),
        provenance=provenance,
    )
