"""Every kind of entry that a timeline can hold."""

from typing import Annotated, get_args

from pydantic import Field

from kyb.domain.customer.acts.asking import (
    Adopted,
    Answered,
    Asked,
    Attached,
    LinkRevoked,
    VerificationWithdrawn,
    Verified,
)
from kyb.domain.customer.acts.choice import Chosen
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.erasure import Erased, Redacted
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.acts.monitoring import Flagged, NamesRead, Released
from kyb.domain.customer.acts.policy import PolicyApplied
from kyb.domain.customer.acts.relationship import Closed, LegalHold, Rated, ReferenceMoved, Reopened
from kyb.domain.customer.acts.restriction import Confirmed, Lifted, Restricted
from kyb.domain.customer.acts.team import Assigned, Declined, Noted, Proposed
from kyb.domain.customer.run_ended import RunEnded

AnyEntry = Annotated[
    RunEnded
    | Imported
    | Chosen
    | Decided
    | Cleared
    | Withdrawn
    | Confirmed
    | Restricted
    | Lifted
    | Dismissed
    | Reinstated
    | Closed
    | Reopened
    | LegalHold
    | Rated
    | ReferenceMoved
    | Assigned
    | Noted
    | Proposed
    | Declined
    | Released
    | Flagged
    | PolicyApplied
    | Attached
    | NamesRead
    | Asked
    | LinkRevoked
    | Answered
    | Adopted
    | Verified
    | VerificationWithdrawn
    | Erased
    | Redacted,
    Field(discriminator="kind"),
]
_UNION = get_args(AnyEntry)[0]
ENTRY_MODELS: dict[str, type[AnyEntry]] = {it.model_fields["kind"].default: it for it in get_args(_UNION)}
"""By kind, so that reading one entry builds one model."""
