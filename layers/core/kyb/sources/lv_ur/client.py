"""Which tables are asked about a company. Each fact has a table of its own, and each table costs a call."""

import json
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import urlencode

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.fields import PAST_INSOLVENCY, Row, as_rows, require_same
from kyb.sources.lv_ur import rows
from kyb.sources.registry import Registry
from kyb.sources.shares import WHOLE, holder
from kyb.sources.source import Question, Reply, Source, not_found, throttling_with

T = TypeVar("T")

PAGE_ROWS = 100
MAX_PAGES = 5
_BASE_URL = "https://data.gov.lv/dati/api/3/action"


class _Dataset(NamedTuple):
    operation: str
    resource_id: str
    column: str
    """That holds the company's own number. Another may hold its officer's or its member's."""


_AT_COMPANY, _OF_COMPANY = "at_legal_entity_registration_number", "legal_entity_registration_number"
COMPANIES = _Dataset("company", "25e80bf3-f107-4ab4-89ef-251b5b9374e9", "regcode")
OFFICERS = _Dataset("officers", "e665114a-73c2-4375-9470-55874b4cfa6b", _AT_COMPANY)
MEMBERS = _Dataset("members", "837b451a-4833-4fd1-bfdd-b45b35a994fd", _AT_COMPANY)
SHAREHOLDERS = _Dataset("shareholders", "6adabd83-93f9-4d7f-bebd-fa109bbf794a", _AT_COMPANY)
BENEFICIAL_OWNERS = _Dataset("beneficial_owners", "20a9b26d-d056-4dbb-ae18-9ff23c87bdee", _OF_COMPANY)
INSOLVENCIES = _Dataset("insolvency", "8065ad80-1a4d-4afb-b1d1-d93b9a62b1cc", "debtor_registration_number")
LIQUIDATIONS = _Dataset("liquidation", "59e7ec49-f1c6-4410-8ee6-e7737ac5eaee", _OF_COMPANY)


class _DatasetRows(NamedTuple, Generic[T]):
    values: list[T]
    total: int
    provenance: Provenance

    @property
    def complete(self) -> bool:
        return len(self.values) >= self.total


def _question(table: _Dataset, terms: Mapping[str, str | int]) -> Question:
    params = {"resource_id": table.resource_id, **terms, "limit": PAGE_ROWS}
    return Question(table.operation, "/datastore_search", params)


def _about(table: _Dataset, number: str, offset: int = 0) -> Question:
    filters = json.dumps({table.column: int(number)}, separators=(",", ":"))
    return _question(table, {"filters": filters, "offset": offset} if offset else {"filters": filters})


class LatvianRegister(Registry):
    source = Source(
        name="lv_ur",
        title="Latvia's Register of Enterprises",
        base_url=_BASE_URL,
        offers="Latvian companies, their officers, their members with shares, and their beneficial owners",
        probe=_about(COMPANIES, "40003032949"),
        probe_field="result",
        # No limit is published, but calls in quick succession are refused.
        rate_limits=(RateLimit(calls=120, window_s=60),),
        classify=throttling_with(403),
    )
    countries = frozenset({"LV"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"legal_entity_data": 3, "beneficial_owners": 2}

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        terms = {"q": json.dumps({"name": rows.proper_name(name)}, ensure_ascii=False, separators=(",", ":"))}
        found = self._page(_question(COMPANIES, terms), rows.company)
        if isinstance(found, Missing):
            return found
        if not found.values:
            return not_found(self.source)
        return Matches(companies=tuple(found.values), complete=found.complete, provenance=found.provenance)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        company = self._only(number, rows.company)
        if isinstance(company, Missing) or company.status == "dissolved":
            return company
        ended = self._all(
            INSOLVENCIES, number, lambda row, _: bool((row.get("proceeding_ended_on") or "").strip())
        )
        if isinstance(ended, Missing):
            return ended
        if not all(ended.values):
            return company.model_copy(update={"status": "insolvent", "status_text": "maksātnespējas process"})
        liquidations = self._all(LIQUIDATIONS, number, lambda row, _: row)
        if isinstance(liquidations, Missing):
            return liquidations
        if liquidations.values:
            return company.model_copy(update={"status": "insolvent", "status_text": "likvidācijas process"})
        return company.model_copy(update={"red_flags": (PAST_INSOLVENCY,)}) if ended.values else company

    def company_by_vat(self, vat: str) -> Company | Missing:
        return self.company(vat[2:], "LV")

    def officers(self, company: Company) -> Officers | Missing:
        found = self._all(OFFICERS, company.number, rows.officer)
        if isinstance(found, Missing):
            return found
        return Officers(
            officers=tuple(found.values),
            complete=found.complete and bool(found.values),
            cut_short=not found.complete,
            provenance=found.provenance,
        )

    def owners(self, company: Company) -> Owners | Missing:
        form = self._only(company.number, lambda row, _: str(row["type"]))
        if isinstance(form, Missing):
            return form
        if form == "IK":
            return self._sole_trader(company.number)
        holdings = self._all(SHAREHOLDERS if form in ("AS", "SE") else MEMBERS, company.number, rows.holding)
        if isinstance(holdings, Missing):
            return holdings
        beneficiaries = self._all(BENEFICIAL_OWNERS, company.number, rows.beneficial_owner)
        owners = rows.with_shares(holdings.values, holdings.provenance, complete=holdings.complete)
        if isinstance(beneficiaries, Missing):
            return owners.model_copy(update={"complete": False, "failure": beneficiaries})
        if not beneficiaries.complete:
            owners = owners.model_copy(update={"complete": False})
        return rows.with_beneficial_owners(
            owners, beneficiaries.values, has_shares=form in ("SIA", "AS", "SE")
        )

    def _sole_trader(self, number: str | None) -> Owners | Missing:
        found = self._all(OFFICERS, number, rows.party)
        if isinstance(found, Missing):
            return found
        owners = (holder(found.values[0], WHOLE),) if len(found.values) == 1 else ()
        return Owners(owners=owners, provenance=found.provenance)

    def _only(self, number: str | None, read: Callable[[Row, Provenance], T]) -> T | Missing:
        found = self._all(COMPANIES, number, read)
        if isinstance(found, Missing):
            return found
        return found.values[0] if found.values else not_found(self.source)

    def _all(
        self, table: _Dataset, number: str | None, read: Callable[[Row, Provenance], T]
    ) -> _DatasetRows[T] | Missing:
        if not number or not number.isdecimal():
            return self._not_offered("look up a company without its registration number")

        def ours(row: Row, provenance: Provenance) -> T:
            require_same(int(number), int(row[table.column]))
            return read(row, provenance)

        found = self._page(_about(table, number), ours)
        for _ in range(MAX_PAGES - 1):
            if isinstance(found, Missing) or found.complete:
                break
            more = self._page(_about(table, number, len(found.values)), ours)
            if isinstance(more, Missing):
                return more
            found = _DatasetRows(found.values + more.values, found.total, found.provenance)
        return found

    def _page(self, question: Question, read: Callable[[Row, Provenance], T]) -> _DatasetRows[T] | Missing:
        def page(reply: Reply) -> _DatasetRows[T]:
            body = reply.json()
            records, total = as_rows(body["result"]["records"]), int(body["result"]["total"])
            if body["success"] is not True or (total and not records):
                raise ValueError("no rows where some are due")
            address = f"{_BASE_URL}{question.path}?{urlencode(question.params)}"
            provenance = reply.provenance(address, terms="CC0")
            return _DatasetRows([read(row, provenance) for row in records], total, provenance)

        return self.asker.ask(self.source, question, page)
