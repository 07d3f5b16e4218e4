"""What an earlier system had on record about a customer, and how much of it kyb takes on trust."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Literal, Protocol, Self, TypeVar

from pydantic import ConfigDict, Field, model_validator

from kyb.domain.customer.review import Clearance, clearance_basis
from kyb.domain.errors import BadInput
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.request import DeclaredParty, Line, OptionalLine, Request, Short
from kyb.domain.run.result import Cause
from kyb.domain.run.screening import Hit
from kyb.domain.value import LazyModel, Value, digest, is_none, now

ImportedStatus = Literal["applicant", "active", "restricted", "rejected", "closed"]
MAX_HITS = 200
MAX_LISTED = 1000
"""Open concerns, and people who are only watched."""
CONCERN_LENGTH = 300
_LONGEST_CYCLE = timedelta(days=5 * 366)
"""A next review that is further off, as in 2099, only stands for "never"."""
ESCALATED = "escalated"
"""Among the open concerns, it stands for a case that waits for an approver."""

COVERED_CAUSES: tuple[Cause, ...] = ("import", "list_change", "recheck")
"""The runs that an import speaks for. Any other brings something that the earlier system never saw."""
_FOR_A_PERSON = Trait.NEVER_CLEAR | Trait.HISTORY | Trait.UNIDENTIFIED | Trait.UNSCREENED | Trait.UNREAD


class _OnList(Protocol):
    @property
    def list(self) -> str: ...
    @property
    def entry_id(self) -> str: ...
    @property
    def party_name(self) -> str: ...


AHit = TypeVar("AHit", bound=_OnList)


def in_short(reason: Reason) -> str:
    """As an open concern is written in a spreadsheet, where a bar parts it from the next."""
    worded = reason.message if reason.code == Code.open_at_import else f"{reason.code}: {reason.message}"
    return " ".join(worded.replace("|", "/").split())[:CONCERN_LENGTH].strip()


class JudgedHit(Value):
    """A hit that was decided before, known only by its entry and perhaps by its party."""

    model_config = ConfigDict(extra="forbid")

    list: Short
    entry_id: Short
    party_name: OptionalLine = None

    def among(self, hits: Iterable[AHit]) -> Sequence[AHit]:
        """None, if they are on several parties and nothing says which was meant."""
        entry, named = (self.list, self.entry_id.casefold()), set(words(self.party_name or ""))
        on_entry = [hit for hit in hits if (hit.list, hit.entry_id.casefold()) == entry]
        in_full = [hit for hit in on_entry if named == set(words(hit.party_name))]
        meant = in_full or [hit for hit in on_entry if named <= set(words(hit.party_name))]
        parties = {frozenset(words(hit.party_name)) for hit in meant}
        return meant if len(parties) == 1 else ()

    def contradicts(self, match: "JudgedHit | _OnList") -> bool:
        """It is on the entry of this true match, and does not name another party."""
        ours, theirs = set(words(self.party_name or "")), set(words(match.party_name or ""))
        is_on_entry = (self.list, self.entry_id.casefold()) == (match.list, match.entry_id.casefold())
        return is_on_entry and (ours <= theirs or theirs <= ours)


class Standing(Value):
    """Where the customer stood in the earlier system."""

    model_config = ConfigDict(extra="forbid")

    status: ImportedStatus
    approved_on: date | None = None
    approved_by: OptionalLine = None
    rating: RatingLevel | None = None
    last_review: date | None = None
    next_review: date | None = None
    ended_on: date | None = None
    """When it was rejected or closed."""
    cleared_hits: tuple[JudgedHit, ...] = Field((), max_length=MAX_HITS)
    true_matches: tuple[JudgedHit, ...] = Field((), max_length=MAX_HITS)
    # These three are written only when they are used, so that a row without them keeps its key.
    open_concerns: tuple[Line, ...] = Field((), max_length=MAX_LISTED, exclude_if=lambda given: not given)
    """What nobody had decided. The approval accepts none of it."""
    also_watched: tuple[DeclaredParty, ...] = Field((), max_length=MAX_LISTED, exclude_if=lambda it: not it)
    """Former owners, officers and names."""
    legal_hold: OptionalLine = Field(None, exclude_if=is_none)
    """Its reason."""

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.next_review and self.last_review and self.next_review < self.last_review:
            raise ValueError("the next review is before the last one")
        if self.ended_on and self.status not in ("rejected", "closed"):
            raise ValueError(f"the relationship ended on {self.ended_on}, yet the status is {self.status}")
        if self.status == "restricted" and not self.true_matches:
            raise ValueError("a restricted customer needs its hit under True matches, as ofac_sdn:12345")
        if self.true_matches and self.status != "restricted":
            raise ValueError(f"a true match makes a customer restricted, yet the status is {self.status}")
        if any(judged.contradicts(match) for judged in self.cleared_hits for match in self.true_matches):
            raise ValueError("a hit is both cleared and a true match; name each one's party in brackets")
        return self

    def reviewed_on(self, imported_on: date) -> date | None:
        """An approval counts as the last review, unless a next one shows that there have been others."""
        shows_others = self.next_review and self.next_review - imported_on <= _LONGEST_CYCLE
        return self.last_review or (None if shows_others else self.approved_on)

    def require_past(self) -> None:
        past = {"approved_on": self.approved_on, "last_review": self.last_review, "ended_on": self.ended_on}
        for field, day in past.items():
            # East of Greenwich it may be tomorrow already.
            if day and day > now().date() + timedelta(days=1):
                raise BadInput(f"{field}: is in the future")


class NewImport(Value):
    model_config = ConfigDict(extra="forbid")

    request: Request
    standing: Standing
    file: Line
    """Its name, for the timeline."""
    dry_run: bool = False
    awaits_documents: bool = False
    """The run starts when the row is sent again without this, or else at the next sweep."""


class ImportReceipt(Value):
    customer_id: str
    run_id: str | None
    """The import's own or, if nothing was new, the customer's latest. None in a dry run of a new one."""
    is_new: bool
    """False if kyb had all of it already, so that nothing was recorded."""


class Import(LazyModel):
    """What a customer keeps of its import."""

    at: datetime
    by: str
    by_name: str | None = None
    file: str
    key: str
    run_id: str
    approved_on: date | None = None
    approved_by: str | None = None
    rating: RatingLevel | None = None
    approval_stands: bool = False
    """Until the next review, or the end of the relationship."""
    is_read: bool = False
    """A run has since met no outage, and no spent quota."""
    cleared_hits: tuple[JudgedHit, ...] = ()
    """Those that no run has shown yet."""
    open_concerns: tuple[str, ...] = ()
    """Until a run has raised them."""

    def accepts(self, code: Code) -> bool:
        if not self.approval_stands:
            return False
        if code == Code.rating_high:
            return self.rating == "high"
        return code.nature == "unknown" and not code.has(_FOR_A_PERSON)

    def left_open(self, reason: Reason) -> list[str]:
        """The open concerns that are this reason. Only what is found in the world keeps its words."""
        if reason.kind.nature == "unknown" or reason.kind.has(Trait.HISTORY):
            return [text for text in self.open_concerns if text.startswith(f"{reason.code}:")]
        return [text for text in self.open_concerns if text == in_short(reason)]

    def reasons_besides(self, shown: Iterable[Reason]) -> Iterator[Reason]:
        """What was open before the import, and this run has not found again."""
        found_again = {text for reason in shown for text in self.left_open(reason)}
        for text in self.open_concerns:
            if text not in found_again:
                yield Reason(code=Code.open_at_import, about=digest(text)[:12], message=text)

    def clearances_for(
        self, hits: Sequence[Hit], run_id: str, screened: Iterable[str]
    ) -> Iterator[Clearance]:
        """Never for a hit on a company's very number, or one that has arisen since the import.

        `screened` are the names that earlier runs screened.
        """
        had_no_hit = set() if run_id == self.run_id else {frozenset(words(name)) for name in screened}
        for judged in self.cleared_hits:
            for hit in judged.among(hits):
                if hit.status == "potential" and frozenset(words(hit.party_name)) not in had_no_hit:
                    yield Clearance(
                        **self.model_dump(include={"at", "by", "by_name"}),
                        run_id=run_id,
                        # Nobody saw a result of kyb's.
                        result_hash="",
                        hit_id=hit.id,
                        basis=clearance_basis(hit),
                        reason=f"It was cleared before the import, according to {self.file}.",
                    )
