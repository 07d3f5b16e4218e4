"""Which extracts are asked of the KRS. One holds a company's status, officers and owners."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, Officers
from kyb.domain.run.party import Owners
from kyb.sources.fields import require_same
from kyb.sources.pl_krs import companies, parties
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, is_absent, not_found, segment

T = TypeVar("T")

_BASE_URL = "https://api-krs.ms.gov.pl"
_BOOKS = ("P", "S")
"""Businesses; associations and foundations."""


def _extract(kind: str, number: str, book: str) -> Question:
    path = f"/api/krs/{kind}/{segment(number.zfill(10))}"
    return Question("extract", path, {"rejestr": book, "format": "json"}, may_be_absent=True)


class PolishCourtRegister(Registry):
    source = Source(
        name="pl_krs",
        title="Poland's court register (KRS)",
        base_url=_BASE_URL,
        offers="Polish companies by KRS number, and their corporate shareholders; people's names are masked",
        probe=replace(_extract("OdpisAktualny", "0000010681", "P"), may_be_absent=False),
        probe_field="odpis",
    )
    countries = frozenset({"PL"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    needs = "the KRS number, or the NIP as the VAT number"

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, companies.company, self._struck_off)

    def officers(self, company: Company) -> Officers | Missing:
        if not company.number:
            return self._not_offered("list officers without a KRS number")
        return self._read(company.number, parties.officers, lambda *_: not_found(self.source))

    def owners(self, company: Company) -> Owners | Missing:
        if not company.number:
            return self._not_offered("list owners without a KRS number")
        return self._read(company.number, parties.owners, lambda *_: not_found(self.source))

    def _read(
        self,
        number: str,
        read: Callable[[Any, Provenance], T],
        struck_off: Callable[[str, str, Provenance], T | Missing],
    ) -> T | Missing:
        def current(reply: Reply) -> T | Provenance:
            provenance = reply.provenance(f"{_BASE_URL}{question.path}?rejestr={book}&format=json")
            if reply.status == 204:
                return provenance
            extract = reply.json()["odpis"]
            require_same(number.zfill(10), extract["naglowekA"]["numerKRS"])
            return read(extract, provenance)

        for book in _BOOKS:
            question = _extract("OdpisAktualny", number, book)
            answer = self.asker.ask(self.source, question, current)
            if isinstance(answer, Provenance):
                return struck_off(number, book, answer)
            if not is_absent(answer):
                return answer
        return not_found(self.source)

    def _struck_off(self, number: str, book: str, provenance: Provenance) -> Company:
        """The current extract is empty. Only the history has the name, and the status stands without it."""
        names = self.asker.ask(self.source, _extract("OdpisPelny", number, book), companies.names)
        name, *former_names = [f"KRS {number}"] if isinstance(names, Missing) else names
        return Company(
            name=name,
            former_names=tuple(former_names),
            country="PL",
            number=number.zfill(10),
            status="dissolved",
            status_text="wykreślony",
            provenance=provenance,
        )
