"""What analysts append beside a finished run."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from kyb.domain.run.policy import FourEyesAct, Verdict
from kyb.domain.run.screening import Hit, hit_id
from kyb.domain.value import Value, digest

MAX_AT_ONCE = 50
"""Acts on one customer that share a reason."""

ProposedAct = Literal["approve", "clear", "dismiss", "erase", "lift"]
ExportFormat = Literal["html", "bods", "bundle"]
Justification = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class Sent(Value):
    model_config = ConfigDict(extra="forbid")


class NewAct(Sent):
    last_entry: int | None = Field(None, ge=0)
    """The customer's `last_entry` as its author saw it. The act is refused if there is a newer one."""


class Reasoned(NewAct):
    reason: Justification


class Effects(Value):
    """What an entry did, as it was worked out when the entry was made."""

    status: str
    """The customer's, after it."""
    case_id: str | None = None
    """The case that is open after it."""
    opened_case: bool = False
    closed_case_id: str | None = None
    changed_status: bool = False
    escalated: bool = False
    ended_concerns: int = 0
    accepted_concerns: int = 0
    """Those of the ended ones that it accepted as they are."""
    open_concerns: int | None = None
    """Those that are left in the open case."""
    voided: tuple[int, ...] = ()
    """The proposals that it ended without answering them."""


class Advice(Value):
    """How an act stands to the brief of its case."""

    investigation_id: str | None = None
    """None for the brief that code writes for every case."""
    suggested: str | None = None
    followed: bool | None = None
    draft: Literal["unchanged", "edited"] | None = None
    """Set when the reason began as the brief's draft."""

    @property
    def remark(self) -> str:
        """Nobody need have seen a brief that was neither asked for nor copied from."""
        remarks = []
        if self.suggested and (self.investigation_id or self.draft):
            remarks.append(
                "That was as suggested." if self.followed else f"The suggestion was to {self.suggested}."
            )
        if self.draft:
            remarks.append(f"The reason is the brief's draft, {self.draft}.")
        return " ".join(remarks)


class Stamp(Value):
    """What places an entry on its timeline."""

    number: int = 0
    """From 1, with no gaps."""
    at: datetime
    by: str
    by_name: str | None = None
    key: str | None = None
    """Tells a repeat of an act from a new one."""
    effects: Effects | None = None


class Proposal(Stamp):
    """An act that has no effect until a second person does the same."""

    kind: Literal["proposal"] = "proposal"
    act: ProposedAct
    ground: FourEyesAct
    run_id: str | None = None
    hit_id: str | None = None
    finding_id: str | None = None
    reason: str
    about: str | None = None
    """The hit or the finding, in words."""

    @property
    def matter(self) -> str:
        return matter_of(self.act, self.hit_id or self.finding_id)

    @property
    def wish(self) -> str:
        verb = "lift the restriction on" if self.act == "lift" else self.act
        return f"{verb} {self.about or self.hit_id or self.finding_id or 'the customer'}"

    def sentence(self) -> str:
        return f"Proposed to {self.wish}."


def matter_of(act: ProposedAct, about: str | None = None) -> str:
    """What two people must agree on, on whichever run it is done."""
    return f"{act} {about}" if about else act


class Signed(Value):
    run_id: str
    by: str
    """The caller's identity, as the API saw it."""
    by_name: str | None = None
    at: datetime
    result_hash: str


class SecondPerson(Value):
    """Where the policy asked for two people, `by` confirmed what this one proposed."""

    proposal: int | None = None
    proposed_by: str | None = None
    proposed_by_name: str | None = None

    @property
    def as_proposed(self) -> str:
        return f", as {self.proposed_by_name} proposed" if self.proposed_by else ""


class Decision(SecondPerson, Signed):
    decision: Verdict
    reason: str
    warning: str | None = None
    """Why an approval of an older run left the case open."""


class Clearance(SecondPerson, Signed):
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
