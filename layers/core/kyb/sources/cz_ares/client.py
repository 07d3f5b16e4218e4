"""Which questions are put to ARES. One reply holds a company's status, officers and owners."""

from collections.abc import Callable
from typing import TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.logs import CallOutcome
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.cz_ares import companies, parties
from kyb.sources.fields import Row, as_rows, in_office, require_same
from kyb.sources.registry import Registry
from kyb.sources.shares import WHOLE, holder
from kyb.sources.source import Question, Reply, Source, by_status, is_absent, not_found, segment

T = TypeVar("T")
Reader = Callable[[Row, Provenance], T | Missing]

_SITE = "https://ares.gov.cz/ekonomicke-subjekty"
_VAT_GROUPS = "CZ699"
"""How the VAT number of every group begins."""
_TOO_MANY = "VYSTUP_PRILIS_MNOHO_VYSLEDKU"


def _classify(status: int, body: str) -> CallOutcome:
    if status == 400 and _TOO_MANY in body:
        return "answered"
    # A 404 without ARES's own code is a wrong path.
    return "refused" if status == 404 and "NENALEZENO" not in body else by_status(status, body)


class Ares(Registry):
    source = Source(
        name="cz_ares",
        title="Czechia's ARES",
        base_url="https://ares.gov.cz/ekonomicke-subjekty-v-be/rest",
        offers="Czech companies, their officers, their members with shares, and a sole shareholder",
        probe=Question("company", "/ekonomicke-subjekty/26185610"),
        probe_field="ico",
        rate_limits=(RateLimit(calls=500, window_s=60),),
        classify=_classify,
    )
    countries = frozenset({"CZ"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        def read(reply: Reply) -> Matches | Missing:
            page = reply.json()
            if page.get("subKod") == _TOO_MANY:
                return self._not_offered("search for a name that over 1,000 firms share, so give the IČO")
            if page["pocetCelkem"] == 0:
                return not_found(self.source)
            rows = as_rows(page["ekonomickeSubjekty"])
            numbered = [row for row in rows if row.get("ico")]
            found = tuple(companies.from_basic(row, _provenance(reply, row["ico"])) for row in numbered)
            if not found:
                return not_found(self.source)
            complete = page["pocetCelkem"] <= len(rows)
            return Matches(companies=found, complete=complete, provenance=reply.provenance(_SITE))

        terms = {"obchodniJmeno": name, "start": 0, "pocet": 50}
        return self.asker.ask(
            self.source, Question("search", "/ekonomicke-subjekty/vyhledat", body=terms), read
        )

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, companies.from_register, companies.from_basic)

    def company_by_vat(self, vat: str) -> Company | Missing:
        # A person's or a VAT group's number is longer, and is no IČO.
        return self.company(vat[2:], "CZ") if len(vat[2:]) == 8 else super().company_by_vat(vat)

    def is_in_vat_group(self, company: Company, vat: str) -> bool:
        if not (company.number and vat.startswith(_VAT_GROUPS)):
            return False
        question = _record("ekonomicke-subjekty", company.number)
        group = self.asker.ask(self.source, question, lambda reply: reply.json().get("dicSkDph"))
        return group in (vat, vat.removeprefix("CZ"))

    def officers(self, company: Company) -> Officers | Missing:
        def of_trader(row: Row, provenance: Provenance) -> Officers | Missing:
            if not (trader := companies.trader(row, provenance)):
                return self._not_offered("list the officers of a body outside the public register")
            return Officers(officers=(in_office(trader, "podnikatel"),), provenance=provenance)

        return self._read(company.number, parties.officers, of_trader)

    def owners(self, company: Company) -> Owners | Missing:
        def of_trader(row: Row, provenance: Provenance) -> Owners | Missing:
            if not (trader := companies.trader(row, provenance)):
                return self._not_offered("list the owners of a body outside the public register")
            return Owners(owners=(holder(trader, WHOLE),), provenance=provenance)

        return self._read(company.number, parties.owners, of_trader)

    def _read(self, number: str | None, from_register: Reader[T], from_basic: Reader[T]) -> T | Missing:
        """Most sole traders and public bodies have only a basic record."""
        if not number:
            return self._not_offered("look up a company without its IČO")

        def registered(reply: Reply) -> T | Missing:
            body = reply.json()
            require_same(number, body["icoId"])
            (record,) = (row for row in as_rows(body["zaznamy"]) if row.get("primarniZaznam"))
            if companies.may_trade_on(record):
                return not_found(self.source)
            return from_register(record | {"ico": number}, _provenance(reply, number))

        def basic(reply: Reply) -> T | Missing:
            row = reply.json()
            require_same(number, row["ico"])
            return from_basic(row, _provenance(reply, number))

        answer = self.asker.ask(self.source, _record("ekonomicke-subjekty-vr", number), registered)
        if is_absent(answer):
            return self.asker.ask(self.source, _record("ekonomicke-subjekty", number), basic)
        return answer


def _record(kind: str, number: str) -> Question:
    return Question("company", f"/{kind}/{segment(number)}", may_be_absent=True)


def _provenance(reply: Reply, number: str) -> Provenance:
    return reply.provenance(f"{_SITE}?ico={segment(number)}", terms="CC BY 4.0")
