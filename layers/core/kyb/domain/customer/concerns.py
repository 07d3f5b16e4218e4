"""A concern is one reason about one thing. One table says what each event makes of it."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict

from kyb.domain.customer.dismissal import SeenFinding
from kyb.domain.customer.review import clearance_bases
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.policy import AssessedReason
from kyb.domain.run.reasons import Nature, Trait
from kyb.domain.run.result import Cause, Result
from kyb.domain.run.screening import Hit, HitStatus, Topic
from kyb.domain.value import Value

ConcernState = Literal["open", "accepted", "settled", "gone"]
Event = Literal["raised", "missed", "approved", "cleared", "reopened", "voided", "renewed", "lifted"]
"""A run `raised` it, or could have and `missed` it. A person `approved` the customer, `cleared` what it rests
on, or `reopened` it. Its ground was `voided`, as by a delisting. Its approval ran out: it is `renewed`.
The customer's restriction was `lifted`."""

# The state and the event, and then what becomes of a concern that is unknown, found or a happening.
# A pair that is not here changes nothing.
_BECOMES: dict[tuple[ConcernState, Event], tuple[ConcernState, ConcernState, ConcernState]] = {
    ("open", "missed"): ("gone", "open", "open"),
    ("open", "approved"): ("accepted", "accepted", "settled"),
    ("open", "cleared"): ("settled", "settled", "settled"),
    ("open", "voided"): ("gone", "gone", "gone"),
    ("accepted", "missed"): ("gone", "gone", "gone"),
    ("accepted", "cleared"): ("settled", "settled", "settled"),
    ("accepted", "renewed"): ("gone", "gone", "gone"),
    ("accepted", "lifted"): ("open", "open", "open"),
    ("settled", "raised"): ("open", "open", "open"),
    ("settled", "reopened"): ("open", "open", "open"),
    ("gone", "raised"): ("open", "open", "open"),
}
# A note is a concern only where a firm's policy asks for a person, and it then counts as found.
_COLUMNS: dict[Nature, int] = {"unknown": 0, "found": 1, "note": 1, "happening": 2}


class SeenHit(Value):
    hit_id: str
    run_id: str
    """The run on which to clear it."""
    party: str = ""
    party_name: str
    list: str
    entry_id: str
    topic: Topic
    status: HitStatus
    bases: tuple[str, ...]
    """A clearance with one of these covers it."""

    @classmethod
    def of(cls, hit: Hit, run_id: str) -> "SeenHit":
        shared = hit.model_dump(include={"party", "party_name", "list", "entry_id", "topic", "status"})
        return cls(hit_id=hit.id, run_id=run_id, bases=tuple(sorted(clearance_bases(hit))), **shared)

    @property
    def title(self) -> str:
        return f"the hit on {self.party_name} ({self.list.replace('_', ' ').upper()} {self.entry_id})"


class CaseReason(AssessedReason):
    """A reason that needs a person, with what it rests on."""

    run_id: str
    """The first run that found it, or the last that could not tell."""
    hits: tuple[SeenHit, ...] = ()
    """It falls when all of them are cleared."""
    seen_finding: SeenFinding | None = None
    """It falls when this is dismissed."""


class Ending(Value):
    """The entry by which a concern stopped being open."""

    entry: int
    at: datetime
    by: str
    by_name: str | None = None
    reason: str | None = None


class Concern(CaseReason):
    model_config = ConfigDict(frozen=False)

    id: str
    state: ConcernState = "gone"
    cause: Cause = "request"
    opened_in: int = 0
    """The number of the entry that opened it."""
    last_run_id: str
    ending: Ending | None = None

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    def meet(self, event: Event, entry: Ending) -> None:
        outcomes = _BECOMES.get((self.state, event))
        following = outcomes[_COLUMNS[self.kind.nature]] if outcomes else self.state
        if following == self.state:
            return
        self.state = following
        if following == "open":
            self.run_id, self.opened_in, self.ending = self.last_run_id, entry.entry, None
        else:
            self.ending = entry

    def is_outgrown_by(self, reason: CaseReason) -> bool:
        """Whether the reason holds something that whoever accepted this had not seen."""
        known_bases = {basis for hit in self.hits for basis in hit.bases}
        if any(known_bases.isdisjoint(hit.bases) for hit in reason.hits):
            return True
        if self.seen_finding and reason.seen_finding and self.ending:
            return not self.seen_finding.covers(reason.seen_finding, self.ending.at.date())
        return False


def distinct(hits: Iterable[SeenHit]) -> tuple[SeenHit, ...]:
    return tuple({(hit.hit_id, hit.bases): hit for hit in hits}.values())


def hits_by_party(
    reasons: Iterable[CaseReason], is_cleared: Callable[[SeenHit], bool]
) -> list[list[SeenHit]]:
    """The open hits that one act can clear together, in the order of their reasons."""
    groups: dict[tuple[str, str, str], dict[str, SeenHit]] = {}
    own_first = sorted(reasons, key=lambda reason: not reason.kind.has(Trait.HIT))
    listed = set()
    for hit in (hit for reason in own_first for hit in reason.hits):
        if not is_cleared(hit) and hit.bases not in listed:
            listed.add(hit.bases)
            groups.setdefault((hit.party, hit.party_name, hit.run_id), {})[hit.hit_id] = hit
    return [list(group.values()) for group in groups.values()]


def case_reasons(result: Result) -> tuple[CaseReason, ...]:
    """Without the notes, which need nobody."""
    return tuple(reason for reason in with_grounds(result) if reason.outcome != "clear")


def with_grounds(result: Result) -> tuple[CaseReason, ...]:
    hits = {hit.id: SeenHit.of(hit, result.run_id) for hit in result.screening.hits if hit.is_open}
    return tuple(
        CaseReason(
            **dict(reason),
            run_id=result.run_id,
            hits=tuple(hits[hit_id] for hit_id in _hits_behind(reason, result) if hit_id in hits),
            seen_finding=_finding_behind(reason, result),
        )
        for reason in result.assessment.reasons
    )


def _hits_behind(reason: AssessedReason, result: Result) -> list[str]:
    hits = result.screening.hits
    if reason.kind.has(Trait.HIT):
        # One that does not say which hit it is about rests on them all.
        return [reason.about] if reason.about else [hit.id for hit in hits]
    if reason.kind.has(Trait.THROUGH_OWNERS):
        listed = {path[0] for paths in result.ownership.blocked_paths.values() for path in paths}
        return [hit.id for hit in hits if hit.topic == "sanction" and hit.party in listed - {SUBJECT}]
    return []


def _finding_behind(reason: AssessedReason, result: Result) -> SeenFinding | None:
    finding = result.research.finding(reason.finding.id) if reason.finding else None
    return SeenFinding.of(finding) if finding else None
