"""The case analyst's tools, which may look at any company in OpenCorporates."""

import re
from typing import Annotated

from pydantic import Field

from kyb.domain.identity.country import parse_jurisdiction, within
from kyb.domain.identity.identifiers import same_number
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company
from kyb.research.tool import Arguments, Found, Refused, Tool, Workbench
from kyb.research.tools.records import company_entries, company_lines, interests_text, line
from kyb.research.transcript import Citable
from kyb.sources.opencorporates.client import OpenCorporates
from kyb.sources.opencorporates.companies import jurisdiction_code
from kyb.sources.opencorporates.statements import ControlStatement

SOURCE = OpenCorporates.source.name
NO_STATEMENT = "No statement does not mean no owner."

Text = Annotated[str, Field(min_length=1, max_length=300)]
OptionalText = Annotated[str | None, Field(max_length=300)]


class ByName(Arguments):
    name: Text
    jurisdiction_code: OptionalText = None


class ByNumber(Arguments):
    jurisdiction_code: Text
    company_number: Text


class ByControl(Arguments):
    company_name: Text
    owner_name: OptionalText = None


def _search(bench: Workbench, arguments: ByName) -> Found | Missing:
    code = _code(arguments.jurisdiction_code) if arguments.jurisdiction_code else None
    found = OpenCorporates(bench.asker, bench.settings).search_by_name(arguments.name, code)
    if isinstance(found, Missing):
        return found
    entries = [entry for it in found.companies for entry in _entries(bench, it, company_lines(it))]
    return Found(entries, "" if found.complete else "There are more matches.")


def _details(bench: Workbench, arguments: ByNumber) -> Found | Missing:
    code = _code(arguments.jurisdiction_code)
    if not _was_given(bench, arguments.company_number):
        raise Refused("the company number must come from the request or an earlier result.")
    found = OpenCorporates(bench.asker, bench.settings).details(code, arguments.company_number)
    if isinstance(found, Missing):
        return found
    lines = [
        *company_lines(found.company),
        *(f"Ultimate beneficial owner (unreliable): {it.name}" for it in found.ultimate_beneficial_owners),
        *([f"Controlled by {found.controlling_entity}"] if found.controlling_entity else []),
        *(f"{officer.name}, {officer.role}" for officer in found.officers),
    ]
    return Found(_entries(bench, found.company, lines))


def _owners(bench: Workbench, arguments: ByControl) -> Found | Missing:
    registry = OpenCorporates(bench.asker, bench.settings)
    found = registry.control_statements(arguments.company_name, arguments.owner_name)
    if isinstance(found, Missing):
        return found
    entries = [
        Citable(
            source=SOURCE,
            url=statement.url or found.provenance.url,
            text=text,
            concerns_subject=_is_known(bench, statement.controlled.country, statement.controlled.number),
        )
        for statement in found.statements
        for text in _statement_lines(statement)
    ]
    if not entries:
        return Found(note=f"No statements found. {NO_STATEMENT}")
    return Found(entries, "" if found.complete else "There are more statements.")


def _statement_lines(statement: ControlStatement) -> list[str]:
    company = " ".join(filter(None, statement.controlled.model_dump().values()))
    return [
        line(
            f"{owner.party.name} controls {company}",
            owner.party.number and f"controller's number {owner.party.country or ''} {owner.party.number}",
            interests_text(owner.interests),
            "ultimate owner" if owner.ultimate else "not marked as ultimate owner",
            owner.since and f"since {owner.since}",
            statement.ended and "ended",
            *(f"provenance {origin.url}" for origin in owner.provenances[:1]),
        )
        for owner in statement.owners
    ] or [f"A statement on {company} names no controller."]


def _code(jurisdiction: str) -> str:
    if parsed := parse_jurisdiction(jurisdiction):
        return jurisdiction_code(parsed)
    raise Refused("jurisdiction_code must be a code such as gb or us_de.")


def _was_given(bench: Workbench, number: str) -> bool:
    if number in (bench.request.number, *(known for _, known in _known_numbers(bench))):
        return True
    # Whole, and not a part of a date or of a longer number.
    pattern = re.compile(rf"(?<![\w-]){re.escape(number)}(?![\w-])", re.IGNORECASE)
    return any(pattern.search(entry.text) for entry in bench.seen())


def _known_numbers(bench: Workbench) -> list[tuple[str | None, str]]:
    parties = (
        bench.facts.company or bench.request,
        *bench.facts.ownership.parties,
        *bench.facts.officers,
        *bench.request.people,
    )
    return [(party.country, party.number) for party in parties if party.number]


def _is_known(bench: Workbench, country: str | None, number: str | None) -> bool:
    return any(
        country and number and theirs and within(country, theirs) and same_number(number, known)
        for theirs, known in _known_numbers(bench)
    )


def _entries(bench: Workbench, company: Company, lines: list[str]) -> list[Citable]:
    return company_entries(company, lines, concerns_subject=_is_known(bench, company.country, company.number))


SEARCH_COMPANIES = Tool(
    "search_company_by_name",
    "Find companies worldwide by name. jurisdiction_code is like gb or us_de, or null.",
    ByName,
    _search,
    source=SOURCE,
    root_profile="case-analyst",
)
COMPANY_DETAILS = Tool(
    "get_company_details",
    "One company's record. The number must come from the request or an earlier result.",
    ByNumber,
    _details,
    source=SOURCE,
    root_profile="case-analyst",
)
SEARCH_OWNERS = Tool(
    "search_beneficial_owners",
    f"Statements of who ultimately controls a company. {NO_STATEMENT}",
    ByControl,
    _owners,
    source=SOURCE,
    root_profile="case-analyst",
)
