"""GLEIF's directory of LEIs: identity in any country, and the parents that consolidate a company's accounts.

Most firms have no LEI, so absence from it proves nothing.
"""

from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

from kyb.domain.identity.country import country_of, within
from kyb.domain.identity.identifiers import same_number
from kyb.domain.identity.names import compare_company_names
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Matches
from kyb.domain.run.party import Interest, Owner, Owners, OwnerStatement, Party, party_id
from kyb.settings import RateLimit
from kyb.sources.fields import as_rows, require_same
from kyb.sources.gleif_record import NATIONAL_REGISTERS, Record, read_record
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, segment

T = TypeVar("T")

_CONTROL: dict[str, Literal["direct_parent", "ultimate_parent"]] = {
    "direct-parent": "direct_parent",
    "ultimate-parent": "ultimate_parent",
}
_NO_PARENT = {
    "NATURAL_PERSONS": "it is controlled by people, whom GLEIF does not name",
    "NO_KNOWN_PERSON": "no one is known to control it",
    "NON_CONSOLIDATING": "those who control it do not consolidate its accounts",
}
"""Any other reason means that there is a parent, which is not shown."""
_NO_LEI = Missing(
    status="not_found",
    source="gleif",
    detail="GLEIF has no such record, which proves nothing: most firms have no LEI.",
)


class Gleif(Registry):
    source = Source(
        name="gleif",
        title="GLEIF",
        base_url="https://api.gleif.org/api/v1",
        offers="Companies that hold an LEI, in any country, and their accounting parents",
        probe=Question("company", "/lei-records/506700GE1G29325QX363"),
        probe_field="data",
        headers={"Accept": "application/vnd.api+json"},
        rate_limits=(RateLimit(calls=60, window_s=60),),
    )
    countries = None
    capabilities = frozenset({"legal_entity_data", "beneficial_owners"})
    standing = "directory"
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        def read(reply: Reply) -> Matches | Missing:
            companies = tuple(record.company for record in _records(reply, jurisdiction))
            page = reply.json()
            complete = page["meta"]["pagination"]["total"] <= len(page["data"])
            if not companies:
                return _NO_LEI
            provenance = reply.provenance("https://search.gleif.org/")
            return Matches(companies=companies, complete=complete, provenance=provenance)

        # In a filter, a comma separates alternatives.
        words = " ".join(name.replace(",", " ").split())
        return self.asker.ask(self.source, _filter("entity.names", words, jurisdiction), read)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        record = self._by_number(number, jurisdiction)
        return record if isinstance(record, Missing) else record.company

    def company_by_lei(self, lei: str) -> Company | Missing:
        record = self._by_lei(lei)
        return record if isinstance(record, Missing) else record.company

    def owners(self, company: Company) -> Owners | Missing:
        record = self._record_of(company)
        if isinstance(record, Record):
            return self._parents(record)
        return record if record.status == "unavailable" else self._not_offered("list parents without an LEI")

    def _record_of(self, company: Company) -> Record | Missing:
        if company.lei:
            return self._by_lei(company.lei)
        record = self._by_number(company.number, company.country) if company.number else _NO_LEI
        if isinstance(record, Missing) or company.country in NATIONAL_REGISTERS:
            return record
        # Elsewhere, as in Germany, each court or region may give out the same numbers.
        return _NO_LEI if compare_company_names(company.name, record.company.name) == "different" else record

    def _by_lei(self, lei: str) -> Record | Missing:
        def read(reply: Reply) -> Record:
            record = _record(reply)
            require_same(lei, record.lei)
            return record

        return self._ask("company", lei, "", read)

    def _by_number(self, number: str, jurisdiction: str) -> Record | Missing:
        def read(reply: Reply) -> list[Record]:
            records = _records(reply, jurisdiction)
            return [
                record
                for record in records
                if same_number(record.company.number or "", number) and not record.company.is_branch
            ]

        for spelling in _spellings(number, jurisdiction):
            records = self.asker.ask(
                self.source, _filter("entity.registeredAs", spelling, jurisdiction), read
            )
            if isinstance(records, Missing):
                return records
            if len(records) > 1:
                return _NO_LEI.model_copy(update={"detail": "GLEIF has several companies with this number."})
            if records:
                return records[0]
        return _NO_LEI

    def _parents(self, record: Record) -> Owners | Missing:
        parents: dict[str, Owner] = {}
        statements, misses = [], []
        for level, control in _CONTROL.items():
            answer = self._parent(record, level)
            if isinstance(answer, Record):
                parents[answer.lei] = _owner(answer, control, parents.get(answer.lei))
            elif isinstance(answer, OwnerStatement):
                statements.append(answer)
            elif answer and answer.status == "unavailable":
                misses.append(answer)
        if misses and not parents:
            return misses[0]
        return Owners(
            owners=tuple(parents.values()),
            statements=tuple(statements),
            complete=not misses,
            discloses_people=False,
            provenance=record.company.provenance,
        )

    def _parent(self, record: Record, level: str) -> Record | OwnerStatement | Missing | None:
        """The record's links tell which call is worth making."""
        links = record.links.get(level, ())
        if "lei-record" in links:
            return self._ask("parent", record.lei, f"/{level}", _record)
        if "reporting-exception" in links:
            path = f"/{level}-reporting-exception"
            return self._ask("parent", record.lei, path, lambda reply: _statement(reply, level))
        return None

    def _ask(self, operation: str, lei: str, path: str, read: Callable[[Reply], T]) -> T | Missing:
        question = Question(operation, f"/lei-records/{segment(lei)}{path}", may_be_absent=True)
        return self.asker.ask(self.source, question, read)


def _filter(field: str, text: str, jurisdiction: str) -> Question:
    # A filter on the jurisdiction `US` would leave out `US-DE`.
    place = "legalAddress.country" if jurisdiction == country_of(jurisdiction) else "jurisdiction"
    params: Mapping[str, str | int] = {
        f"filter[{field}]": text,
        f"filter[entity.{place}]": jurisdiction,
        "page[size]": 50,
    }
    return Question("search", "/lei-records", params)


def _spellings(number: str, jurisdiction: str) -> list[str]:
    """GLEIF keeps a number as it was filed, and French and Norwegian ones are often filed in threes."""
    in_threes = f"{number[:3]} {number[3:6]} {number[6:]}"
    other = in_threes if jurisdiction in ("FR", "NO") else number.replace(" ", "")
    return list(dict.fromkeys((number, other)))


def _record(reply: Reply) -> Record:
    return read_record(reply, reply.json()["data"])


def _records(reply: Reply, jurisdiction: str) -> list[Record]:
    records = (read_record(reply, row) for row in as_rows(reply.json()["data"]))
    return [it for it in records if not it.void and within(it.company.country, jurisdiction)]


def _owner(parent: Record, control: Literal["direct_parent", "ultimate_parent"], same: Owner | None) -> Owner:
    """One company can be both parents."""
    company = parent.company
    party = Party(
        id=party_id("lei", parent.lei),
        name=company.name,
        kind="company",
        number=company.number,
        country=company.country,
        lei=parent.lei,
        address_country=company.address_country,
        other_names=(*company.other_names, *company.former_names),
    )
    interests = (*(same.interests if same else ()), Interest(interest="control", control=control))
    return Owner(party=party, interests=interests, ultimate=control == "ultimate_parent" and not same)


def _statement(reply: Reply, level: str) -> OwnerStatement:
    parent = level.replace("-", " ")
    if why := _NO_PARENT.get(reply.json()["data"]["attributes"]["reason"]):
        return OwnerStatement(kind="other", text=f"It reports no {parent} to GLEIF: {why}.")
    return OwnerStatement(kind="unidentified", text=f"Its {parent} exists, and GLEIF does not show it.")
