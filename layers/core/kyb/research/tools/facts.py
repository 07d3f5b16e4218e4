"""The tools that are bound to the counterparty. They read the frozen facts and ask no provider."""

from kyb.domain.lookup import Capability
from kyb.domain.run.ownership import Holding
from kyb.domain.run.result import Facts
from kyb.research.tool import Arguments, Found, Tool, Workbench
from kyb.research.tools.records import company_entries, company_lines, interests_text
from kyb.research.transcript import Citable

REPORT_URL = "urn:kyb:report"
"""Stands for what has no page of its own, such as a declared owner or the sanctions check."""


class Lookup(Arguments):
    capability: Capability


def record_entries(facts: Facts) -> list[Citable]:
    return company_entries(facts.company, company_lines(facts.company)) if facts.company else []


def officer_entries(facts: Facts) -> list[Citable]:
    lines = (f"{it.name}, {it.role}" for it in facts.officers)
    return company_entries(facts.company, lines) if facts.company else []


def owner_entries(facts: Facts) -> list[Citable]:
    register = facts.company.provenance.source if facts.company else "report"
    names = {party.id: party.name for party in facts.ownership.parties}
    owners = {it.id: f"{it.name} ({it.country} {it.number})" for it in facts.ownership.parties if it.number}
    links: dict[tuple[str, str, str, str | None], list[Holding]] = {}
    for holding in facts.ownership.holdings:
        links.setdefault((holding.owner, holding.owned, holding.basis, holding.source_url), []).append(
            holding
        )
    return [
        Citable(
            source=register if basis == "register" else "request",
            url=url or REPORT_URL,
            text=f"{owners.get(owner) or names.get(owner, owner)} holds {interests_text(holdings)} "
            f"in {names.get(owned, owned)}{' (declared)' if basis == 'declared' else ''}",
            concerns_subject=True,
        )
        for (owner, owned, basis, url), holdings in links.items()
    ]


def _checks(facts: Facts, only: str | None = None) -> list[Citable]:
    return [
        Citable(
            source="report",
            url=check.source_url or REPORT_URL,
            text=f"{check.check} ({check.status}): {check.summary}",
            concerns_subject=True,
        )
        for check in facts.report.checks
        if only in (None, check.check)
    ]


def _lookup(bench: Workbench, arguments: Lookup) -> Found:
    facts = bench.facts
    match arguments.capability:
        case "legal_entity_data":
            entries = record_entries(facts)
        case "officers":
            entries = officer_entries(facts)
        case "beneficial_owners":
            entries = [*_checks(facts, "ownership"), *owner_entries(facts)]
        case "vat_status":
            entries = _checks(facts, "vat")
        case "bank_account_match":
            entries = _checks(facts, "bank_account")
    return Found(entries, "" if entries else "This run holds no data on that.")


REGISTRY_LOOKUP = Tool("registry_lookup", "What the registers hold on this company.", Lookup, _lookup)
VERIFICATION_REPORT = Tool(
    "verification_report",
    "The checks that code has made on this company.",
    Arguments,
    lambda bench, _: Found(_checks(bench.facts)),
)
