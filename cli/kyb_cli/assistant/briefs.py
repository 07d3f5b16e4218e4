"""Short forms of what the API serves. They hold no raw reply, list entry or model's wording."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Self

from pydantic import BaseModel, ConfigDict

from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.summary import Case
from kyb.domain.run.rating import Rating
from kyb.domain.run.report import Check, Coverage
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Screening
from kyb.domain.sources import SourceState
from kyb.screening.publishers import list_coverage

TIMELINE_ENTRIES = 20


class _Brief(BaseModel):
    """It takes the fields that it names from a fuller value."""

    model_config = ConfigDict(from_attributes=True)


class CompanyBrief(_Brief):
    name: str
    country: str
    number: str | None
    status: str
    incorporated_on: date | None
    address: str | None


class CandidateBrief(CompanyBrief):
    id: str


class ReasonBrief(_Brief):
    code: str
    outcome: str
    risk: str
    message: str
    next_action: str | None


class HitBrief(_Brief):
    party_name: str
    matched_name: str
    status: str
    topic: str
    list: str
    entry_id: str
    url: str | None


class OwnerBrief(_Brief):
    name: str
    kind: str
    entity_kind: str | None
    effective_pct: tuple[float, float] | None
    """The least and the most that it holds of the company."""


class FindingBrief(_Brief):
    quote: str
    source_url: str


class RunBrief(_Brief):
    run_id: str
    status: str
    stage: str | None
    customer_id: str | None
    outcome: str | None
    """None until the run has ended."""
    risk: str
    reasons: list[ReasonBrief]
    company: CompanyBrief | None
    candidates: list[CandidateBrief]
    checks: list[Check]
    owners: list[OwnerBrief]
    senior_managers: list[str]
    """They stand in when nobody qualifies as a beneficial owner."""
    hits: list[HitBrief]
    adverse_findings: list[FindingBrief]
    not_covered: list[Coverage]

    @classmethod
    def of(cls, result: Result) -> Self:
        ownership, research = result.ownership, result.research
        holders = {holding.owner for holding in ownership.holdings}
        owners = [
            OwnerBrief(
                name=party.name,
                kind=party.kind,
                entity_kind=party.entity_kind,
                effective_pct=ownership.effective_pct.get(party.id),
            )
            for party in ownership.parties
            if party.id in holders
        ]
        derived = {
            "outcome": result.assessment.outcome if result.finished_at else None,
            "risk": result.assessment.risk,
            "reasons": result.assessment.reasons,
            "checks": result.report.checks,
            "owners": owners,
            "senior_managers": [manager.name for manager in ownership.senior_managers],
            "hits": result.screening.hits,
            "adverse_findings": [it for it in (*research.evidence, *research.overlooked) if it.adverse],
            "not_covered": [row for row in result.coverage if row.status != "checked"],
        }
        return cls.model_validate(dict(result) | derived)


class ScreeningBrief(_Brief):
    name: str
    conclusive: bool
    """False if no list is on, if one is missing, stale or doubtful, or if the name is in a script that cannot
    be compared with theirs. No hit then clears nobody."""
    hits: list[HitBrief]
    lists: list[Coverage]

    @classmethod
    def of(cls, name: str, screening: Screening) -> Self:
        sound = [version.status == "current" and not version.doubtful for version in screening.lists]
        return cls(
            name=name,
            conclusive=bool(sound) and all(sound) and not screening.not_compared,
            hits=[HitBrief.model_validate(hit) for hit in screening.hits],
            lists=list(list_coverage(screening)),
        )


class CaseBrief(_Brief):
    case_id: str
    customer_id: str
    reference: str | None
    name: str
    state: str
    cause: str
    risk: str
    reasons: list[str]
    run_ids: list[str]
    opened_at: datetime


class CasesBrief(_Brief):
    cases: list[CaseBrief]
    more: bool

    @classmethod
    def of(cls, cases: Sequence[Case], limit: int) -> Self:
        return cls(cases=[CaseBrief.model_validate(case) for case in cases[:limit]], more=len(cases) > limit)


class CustomerBrief(_Brief):
    customer_id: str
    reference: str | None
    name: str
    country: str
    number: str | None
    status: str
    rating: Rating
    next_review_on: date | None
    latest_run_id: str | None
    open_case_id: str | None
    unresolved: list[ReasonBrief]
    timeline: list[str]

    @classmethod
    def of(cls, customer: CustomerRecord) -> Self:
        latest = customer.timeline[-TIMELINE_ENTRIES:]
        timeline = [
            f"{entry.at:%Y-%m-%d}, {entry.by_name or entry.by}: {customer.tell(entry)}" for entry in latest
        ]
        return cls.model_validate(dict(customer) | {"timeline": timeline})


class SourceBrief(_Brief):
    source: str
    title: str
    kind: str
    on: bool
    why: str
    countries: list[str] | None


class SourcesBrief(_Brief):
    sources: list[SourceBrief]

    @classmethod
    def of(cls, states: Sequence[SourceState]) -> Self:
        return cls(sources=[SourceBrief.model_validate(state) for state in states])
