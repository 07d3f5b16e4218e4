"""Takes a record from any source to the official register, and compares it with other sources' records."""

from datetime import datetime

from kyb.domain.identity.names import resemblance
from kyb.domain.run.company import Company
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason, about
from kyb.sources.routing import Registries
from kyb.verification.namesakes import WORTH_SHOWING, is_named
from kyb.verification.reasons import outage
from kyb.verification.registration import is_stale


def corroborate(found: Company, registries: Registries, today: datetime) -> tuple[Company, list[Reason]]:
    """The fullest record, and what speaks against it. A search row lacks the red flags of a full one."""
    if not found.number:
        return found, []
    official: list[Company] = []
    others, doubts = [found], []
    for registry in registries.covering(found.country, "legal_entity_data"):
        # The aggregator's quota is too small for second opinions.
        is_official = registry.standing == "official"
        has_spoken = registry.source.name == found.provenance.source
        if not is_official and (registry.standing == "aggregator" or has_spoken or not official):
            continue
        answer = registry.company(found.number, found.country)
        if isinstance(answer, Company):
            (official if is_official else others).append(answer)
        elif is_official and answer.status == "unavailable":
            doubts.append(outage(answer))
        elif is_official and answer.status == "not_found":
            message = f"{found.provenance.source} lists number {found.number}. {answer.detail}"
            doubts.append(
                Reason(
                    code=Code.sources_disagree,
                    about=f"{found.provenance.source} number",
                    message=message,
                    source_url=found.provenance.url,
                )
            )
    company = official[0] if official else found
    for other in others:
        if other.provenance.source != company.provenance.source and not is_stale(other, today):
            doubts += _differences(company, other)
            company = _with_names_of(other, company)
    lei = company.lei or next((other.lei for other in others if other.lei), None)
    return company.model_copy(update={"lei": lei}), doubts


def _with_names_of(other: Company, company: Company) -> Company:
    """Some registers give no former names, which a request may use and a sanctions list may hold."""
    if not is_named(other.name, [company.name]):
        return company
    known = company.names
    former, others = (
        tuple(name for name in names if not is_named(name, known))
        for names in (other.former_names, other.other_names)
    )
    return company.model_copy(
        update={"former_names": company.former_names + former, "other_names": company.other_names + others}
    )


def _differences(company: Company, other: Company) -> list[Reason]:
    differences: dict[str, str] = {}
    if {company.status, other.status} in ({"active", "dissolved"}, {"active", "insolvent"}):
        differences[other.status] = (
            f"{company.status}, but {other.provenance.source} has it as {other.status}"
        )
    if all(resemblance(a, b) < WORTH_SHOWING for a in company.names for b in other.names):
        differences[about(other.name)] = (
            f"{company.name}, but {other.provenance.source} has it as {other.name}"
        )
    return [
        Reason(
            code=Code.sources_disagree,
            about=f"{other.provenance.source} {fact}",
            message=f"{company.provenance.source} has this company as {difference}.",
            source_url=other.provenance.url,
        )
        for fact, difference in differences.items()
    ]
