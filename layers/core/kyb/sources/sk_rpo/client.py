"""Which questions are put to the RPO, and the company in its replies.

A search gives the register's own id, under which one reply holds everything else.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, CompanyStatus, Industry, Matches, Officers, RedFlag
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.fields import Row, as_date, as_line, as_rows, joined, require_same
from kyb.sources.registry import Registry
from kyb.sources.sk_rpo import parties
from kyb.sources.sk_rpo.entries import country, current, entries, latest
from kyb.sources.source import Question, Reply, Source, not_found, segment

T = TypeVar("T")

MAX_RESULTS = 500
"""Where the service stops a search, without saying so."""
_COMMERCIAL_REGISTER = "1"
_BASE_URL = "https://api.statistics.sk/rpo/v1"
_BRANCHES = ("421", "422", "501")
_CEASED = "17"
_WINDING_UP = re.compile(r"\b(likvidáci|konkurz|reštrukturalizáci|zrušen|nútená správa)", re.IGNORECASE)
_WINDING_UP_SUFFIX = re.compile(r"\bv (likvidácii|konkurze|reštrukturalizácii)\b", re.IGNORECASE)


class SlovakRegister(Registry):
    source = Source(
        name="sk_rpo",
        title="Slovakia's register of legal persons",
        base_url=_BASE_URL,
        offers="Slovak companies, their officers, their members with shares, and a sole shareholder",
        probe=Question("search", "/search", {"identifier": "31333532"}),
        probe_field="results",
        # Its searches often take 8 seconds.
        deadline_s=20,
        rate_limits=(RateLimit(calls=60, window_s=60),),
    )
    countries = frozenset({"SK"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"legal_entity_data": 2, "officers": 0, "beneficial_owners": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        def read(reply: Reply) -> Matches | Missing:
            rows = _rows(reply)
            best_by_number: dict[str, Row] = {}
            for row in rows:
                if entries(row, "identifiers") and entries(row, "fullNames"):
                    best_by_number.setdefault(_number(row), row)
            if not best_by_number:
                return not_found(self.source)
            return Matches(
                companies=tuple(_company(row, _provenance(reply, row)) for row in best_by_number.values()),
                complete=len(rows) < MAX_RESULTS,
                provenance=reply.provenance("https://rpo.statistics.sk/"),
            )

        return self.asker.ask(self.source, Question("search", "/search", {"fullName": name}), read)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, _company)

    def officers(self, company: Company) -> Officers | Missing:
        return self._read(company.number, parties.officers)

    def owners(self, company: Company) -> Owners | Missing:
        return self._read(company.number, parties.owners)

    def _read(self, number: str | None, read: Callable[[Row, Provenance], T]) -> T | Missing:
        if not number:
            return self._not_offered("look up a company without its IČO")
        rows = self._search_rows(number)
        if isinstance(rows, Missing):
            return rows
        best, *others = rows
        if others and _source_register(best) != _COMMERCIAL_REGISTER:
            live = (row for row in rows if not row.get("termination"))
            # One that cannot be read may be the one that names people, so it is taken, and fails.
            best = next((row for row in live if self._entity(row, _is_bare) is not True), best)
        return self._entity(best, read)

    def _entity(self, row: Row, read: Callable[[Row, Provenance], T]) -> T | Missing:
        def entity(reply: Reply) -> T:
            record = reply.json()
            require_same((row["id"], _number(row)), (record["id"], _number(record)))
            # An ended company's own record has lost its names and addresses.
            lost = {field: row.get(field) for field in ("fullNames", "addresses") if not record.get(field)}
            return read(record | lost, _provenance(reply, record))

        question = Question("company", f"/entity/{segment(str(row['id']))}", {"showHistoricalData": "true"})
        return self.asker.ask(self.source, question, entity)

    def _search_rows(self, number: str) -> list[Row] | Missing:
        def read(reply: Reply) -> list[Row] | Missing:
            rows = [row | {"id": int(row["id"])} for row in _rows(reply) if _number(row) == number]
            return rows or not_found(self.source)

        return self.asker.ask(self.source, Question("search", "/search", {"identifier": number}), read)


def _rows(reply: Reply) -> list[Row]:
    """The best first. Each register that knows a firm may add a record: the commercial one names people."""

    def rank(row: Row) -> tuple[str, bool]:
        return row.get("termination") or "9999", _source_register(row) == _COMMERCIAL_REGISTER

    return sorted(as_rows(reply.json()["results"]), key=rank, reverse=True)


def _source_register(row: Row) -> str:
    return str((row.get("sourceRegister") or {}).get("value", {}).get("code"))


def _is_bare(record: Row, _: Provenance) -> bool:
    return not (current(record, "statutoryBodies") or current(record, "stakeholders"))


def _number(record: Row) -> str:
    return str(latest(record, "identifiers")["value"]).zfill(8)


def _provenance(reply: Reply, record: Row) -> Provenance:
    return reply.provenance(f"{_BASE_URL}/entity/{int(record['id'])}", terms="CC BY 4.0")


def _company(record: Row, provenance: Provenance) -> Company:
    name = as_line(latest(record, "fullNames")["value"])
    former_names = dict.fromkeys(as_line(entry["value"]) for entry in entries(record, "fullNames"))
    seat, form = latest(record, "addresses"), latest(record, "legalForms").get("value", {})
    remarks = [entry["value"] for entry in current(record, "legalStatuses")]
    status = _status(record, name, remarks)
    status_text = joined(*(remark["value"] for remark in remarks), by="; ") or None
    warning = RedFlag(
        code="register_warning", sign=status_text, detail=f'The register remarks: "{status_text}".'
    )
    activity = record.get("statisticalCodes", {}).get("mainActivity")
    return Company(
        name=name,
        country="SK",
        number=_number(record),
        status=status,
        status_text=status_text,
        incorporated_on=as_date(record.get("establishment")),
        dissolved_on=as_date(record.get("termination")),
        address=_address(seat),
        address_country=country(seat),
        legal_form=form.get("value"),
        former_names=tuple(former for former in former_names if former != name),
        other_names=tuple(entry["value"] for entry in current(record, "alternativeNames")),
        is_branch=str(form.get("code")) in _BRANCHES,
        red_flags=(warning,) if remarks and status == "active" else (),
        industries=(Industry(scheme="nace", code=str(activity["code"])),) if activity else (),
        provenance=provenance,
    )


def _status(record: Row, name: str, remarks: list[Row]) -> CompanyStatus:
    if record.get("termination") or any(str(remark.get("code")) == _CEASED for remark in remarks):
        return "dissolved"
    if _WINDING_UP_SUFFIX.search(name) or any(_WINDING_UP.search(remark["value"]) for remark in remarks):
        return "insolvent"
    return "active"


def _address(seat: Row) -> str | None:
    street = joined(seat.get("street"), seat.get("buildingNumber"), by=" ")
    town = joined(*seat.get("postalCodes", ())[:1], seat.get("municipality", {}).get("value"), by=" ")
    return joined(street, town) or None
