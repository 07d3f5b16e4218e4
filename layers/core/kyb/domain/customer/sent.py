"""What analysts send to the API to act on a run or a customer. No step of a run needs these."""

from pydantic import Field, NonNegativeInt

from kyb.domain.customer.review import MAX_AT_ONCE, ExportFormat, Justification, NewAct, Reasoned, Sent
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.policy import Verdict
from kyb.domain.run.request import OptionalLine, OptionalShort, Short
from kyb.domain.value import Value

MAX_ACCEPTED = 100


class Choice(NewAct):
    candidate_id: str
    reason: Justification | None = None
    """Needed to correct an earlier choice."""


class NewDecision(NewAct):
    decision: Verdict
    reason: Justification
    result_hash: str | None = None
    """Of the result that the analyst saw. The decision is refused if the run's result is another."""


class NewClearance(NewAct):
    hit_id: str
    reason: Justification


class NewClearances(NewAct):
    hit_ids: tuple[Short, ...] = Field(min_length=1, max_length=MAX_AT_ONCE)
    reason: Justification


class NewRefusals(NewAct):
    proposals: tuple[int, ...] = Field(min_length=1, max_length=MAX_AT_ONCE)
    reason: Justification


class NewNote(NewAct):
    text: Justification


class NewAssignment(NewAct):
    assignee: OptionalLine = None
    """An id or a name, or `me`. Left out, or `none`, it releases the case."""
    assignee_name: OptionalLine = None


class NewRun(Sent):
    fresh: bool = False
    idempotency_key: OptionalShort = None
    reason: Justification | None = None
    """Needed to reopen a closed customer."""


class NewAcceptance(Sent):
    case_ids: tuple[Short, ...] = Field(min_length=1, max_length=MAX_ACCEPTED)
    last_entries: dict[Short, NonNegativeInt] = Field({}, max_length=MAX_ACCEPTED)
    """By case: its `last_entry` as the caller saw it. A case that has a newer one is left out."""
    reason: Justification


class Acceptance(Value):
    approved: tuple[str, ...]
    refused: dict[str, str]
    """Why, by case."""


class NewReferenceMove(Reasoned):
    to: Short
    """The id of the customer that is to have the reference."""


class NewRating(Reasoned):
    level: RatingLevel


class NewLegalHold(NewAct):
    reason: Justification
    release: bool = False


class NewExport(Sent):
    format: ExportFormat
