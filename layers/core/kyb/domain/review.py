"""What analysts append beside a finished run, and what they send to do so."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, StringConstraints

from kyb.domain.company import Company
from kyb.domain.request import Request
from kyb.domain.screening import Hit, hit_id
from kyb.domain.value import Value, digest

Verdict = Literal["approve", "reject", "escalate"]
ExportFormat = Literal["html", "bods", "bundle"]
Justification = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class _Sent(Value):
    model_config = ConfigDict(extra="forbid")


class Choice(_Sent):
    candidate_id: str


class NewDecision(_Sent):
    decision: Verdict
    reason: Justification
    result_hash: str | None = None
    """Of the result that the analyst saw. The decision is refused if the run's result is another."""


class NewClearance(_Sent):
    hit_id: str
    reason: Justification


class NewExport(_Sent):
    format: ExportFormat


class Signed(Value):
    run_id: str
    by: str
    """The caller's identity, as the API saw it."""
    by_name: str | None = None
    at: datetime
    result_hash: str


class Decision(Signed):
    decision: Verdict
    reason: str


class Clearance(Signed):
    hit_id: str
    reason: str
    basis: str
    """See `clearance_basis`."""


class Export(Signed):
    format: ExportFormat
    digest: str
    """The SHA-256 of the file."""


class Review(Value):
    """Oldest first."""

    result_hash: str | None = None
    """The SHA-256 of the result's JSON as it is stored and served. None until the run ends."""
    decisions: tuple[Decision, ...] = ()
    clearances: tuple[Clearance, ...] = ()
    """Made on this run, or made earlier and applied to it."""
    exports: tuple[Export, ...] = ()
    next_run_id: str | None = None
    """The run that continued this one with a chosen candidate."""


def customer_id(request: Request, company: Company | None) -> str:
    """The caller's reference names the customer; without one, the company does."""
    if request.reference:
        return "c-" + digest("reference", request.reference)[:32]
    if company and company.number:
        return "c-" + digest("number", company.country, company.number)[:32]
    return "c-" + digest("name", request.country, request.name.casefold())[:32]


def clearance_basis(hit: Hit) -> str:
    """All that the analyst compared. When the entry or the party changes, the hit opens again."""
    party = [(row.field, row.party.casefold()) for row in hit.comparisons if row.party]
    return digest(hit.id, hit.entry_hash, hit.party_name.casefold(), party)[:32]


def clearance_bases(hit: Hit) -> set[str]:
    """A clearance follows an entry that has only changed its id."""
    formerly = (
        hit.model_copy(update={"id": hit_id(hit.party, hit.list, entry_id), "entry_hash": entry_hash})
        for entry_id, entry_hash in hit.former_entries.items()
    )
    return {clearance_basis(form) for form in (hit, *formerly)}
