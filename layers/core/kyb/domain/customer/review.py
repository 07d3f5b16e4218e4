"""What analysts append beside a finished run, and what they send to do so."""

import unicodedata
from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from kyb.domain.identity.legal_forms import split_legal_form
from kyb.domain.run.company import Company
from kyb.domain.run.request import OptionalLine, OptionalShort, Request, Short
from kyb.domain.run.result import Registration
from kyb.domain.run.screening import Hit, hit_id
from kyb.domain.value import Value, digest

MAX_ACCEPTED = 100

Verdict = Literal["approve", "reject", "escalate"]
ExportFormat = Literal["html", "bods", "bundle"]
Justification = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class _Sent(Value):
    model_config = ConfigDict(extra="forbid")


class NewAct(_Sent):
    last_entry: int | None = Field(None, ge=0)
    """The customer's `last_entry` as its author saw it. The act is refused if there is a newer one."""


class Choice(NewAct):
    candidate_id: str


class NewDecision(NewAct):
    decision: Verdict
    reason: Justification
    result_hash: str | None = None
    """Of the result that the analyst saw. The decision is refused if the run's result is another."""


class NewClearance(NewAct):
    hit_id: str
    reason: Justification


class Reasoned(NewAct):
    reason: Justification


class NewNote(NewAct):
    text: Justification


class NewAssignment(NewAct):
    assignee: OptionalLine = None
    """An id or a name, or `me`. Left out, or `none`, it releases the case."""
    assignee_name: OptionalLine = None


class NewRun(_Sent):
    fresh: bool = False
    idempotency_key: OptionalShort = None


class NewAcceptance(_Sent):
    case_ids: tuple[Short, ...] = Field(min_length=1, max_length=MAX_ACCEPTED)
    reason: Justification


class Acceptance(Value):
    approved: tuple[str, ...]
    refused: dict[str, str]
    """Why, by case."""


class NewHold(NewAct):
    reason: Justification
    release: bool = False


class NewExport(_Sent):
    format: ExportFormat


class Signed(Value):
    run_id: str
    by: str
    """The caller's identity, as the API saw it."""
    by_name: str | None = None
    at: datetime
    result_hash: str


class Seconded(Signed):
    """Where the policy asked for two people, `by` confirmed what this one proposed."""

    proposal: int | None = None
    proposed_by: str | None = None
    proposed_by_name: str | None = None


class Decision(Seconded):
    decision: Verdict
    reason: str
    warning: str | None = None
    """Why an approval left the case open."""


class Clearance(Seconded):
    hit_id: str
    reason: str
    basis: str
    """See `clearance_basis`."""


class Withdrawal(Signed):
    hit_id: str
    reason: str
    basis: str
    """That of the clearance which it takes back."""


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
    """Every one that was made for a hit of this run, withdrawn or not."""
    withdrawals: tuple[Withdrawal, ...] = ()
    earlier_decisions: tuple[Decision, ...] = ()
    """On the customer's other runs, before this one ended."""
    exports: tuple[Export, ...] = ()
    next_run_id: str | None = None
    """The run that continued this one with a chosen candidate."""
    customer_id: str | None = None
    last_entry: int | None = None

    def standing_clearances(self) -> tuple[Clearance, ...]:
        return tuple(
            made
            for made in self.clearances
            if not any(taken.basis == made.basis and taken.at > made.at for taken in self.withdrawals)
        )


def customer_id(request: Request, company: Company | Registration | None) -> str:
    """The caller's reference names the customer; without one, the company does."""
    if request.reference:
        return id_of_reference(request.reference)
    if company and company.number:
        return "c-" + digest("number", company.country, company.number)[:32]
    return "c-" + digest("name", request.country, request.name.casefold())[:32]


def id_of_reference(reference: str) -> str:
    return "c-" + digest("reference", unicodedata.normalize("NFC", reference))[:32]


def demo_twin_id(real_id: str) -> str:
    return "c-" + digest("demo", real_id)[:32]


def company_keys(request: Request, company: Registration | None) -> list[str]:
    """What two requests for one company have in common, even when no register answers."""
    subject = company or request
    country = subject.country.partition("-")[0]
    keys = [("name", split_legal_form(name)[0] or name) for name in (request.name, subject.name)]
    if subject.number:
        keys.append(("number", subject.number))
    return list(dict.fromkeys(digest(country, key)[:32] for key in keys))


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
