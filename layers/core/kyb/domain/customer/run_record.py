"""What a customer keeps of a run's result: its reasons, the hits behind them, and the owners."""

from typing import Literal

from kyb.domain.customer.dismissal import SeenFinding
from kyb.domain.customer.review import clearance_bases
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.domain.run.policy import AssessedReason
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Hit, HitStatus, Topic
from kyb.domain.value import Value, digest

OUTAGES = frozenset({"source_unavailable", "run_failed"})
_HIT_TOPICS: dict[str, Topic] = {
    "sanctions_confirmed": "sanction",
    "sanctions_potential": "sanction",
    "pep_potential": "pep",
    "director_disqualified": "disqualification",
    "watchlist_potential": "other",
}
_THROUGH_OWNERS = ("blocked_by_ownership", "possibly_blocked_by_ownership")
_ENDS_WITH_NO_HOLDER = ("no_owner", "listed", "state")


class SeenHit(Value):
    hit_id: str
    run_id: str
    """The run on which to clear it."""
    party_name: str
    list: str
    entry_id: str
    topic: Topic
    status: HitStatus
    bases: tuple[str, ...]
    """A clearance with one of these covers it."""


class CaseReason(AssessedReason):
    run_id: str
    """The first run that gave it."""
    hits: tuple[SeenHit, ...] = ()
    """The hits that it rests on. It falls when all of them have."""
    seen_finding: SeenFinding | None = None
    """It falls when this is dismissed."""

    @property
    def key(self) -> str:
        """The same in every run for as long as the reason is unchanged."""
        return digest(self.code, self.message)[:16]


class Holder(Value):
    name: str
    number: str | None = None
    birth_date: str | None = None
    share: str

    def is_same(self, other: "Holder") -> bool:
        if self.number and other.number:
            return self.number == other.number
        born, other_born = self.birth_date or "", other.birth_date or ""
        same_birth = born.startswith(other_born) or other_born.startswith(born)
        return same_birth and sorted(words(self.name)) == sorted(words(other.name))


class Holders(Value):
    """Who holds one company of the chain, by a register that answered or by the declaration."""

    company: str
    basis: Literal["register", "declared"]
    holders: tuple[Holder, ...]


def seen_hits(result: Result) -> tuple[SeenHit, ...]:
    return tuple(_seen(hit, result.run_id) for hit in result.screening.hits)


def case_reasons(result: Result) -> tuple[CaseReason, ...]:
    """Without the notes, which need nobody."""
    return tuple(
        CaseReason(
            **dict(reason),
            run_id=result.run_id,
            hits=tuple(_seen(hit, result.run_id) for hit in _hits_behind(reason, result)),
            seen_finding=_finding_behind(reason, result),
        )
        for reason in result.assessment.reasons
        if reason.outcome != "clear"
    )


def holders(result: Result) -> dict[str, Holders]:
    """By a key that is stable between runs. A company whose register was silent is left out."""
    ownership = result.ownership
    parties = {party.id: party for party in ownership.parties}
    silent = {gap.party for gap in ownership.gaps if gap.cause == "outage"}
    found: dict[tuple[str, str], dict[str, list[str]]] = {
        (end.party, "register"): {} for end in ownership.ends if end.cause in _ENDS_WITH_NO_HOLDER
    }
    if result.request.people and SUBJECT not in silent:
        # A declaration that names no owner drops those that the last one named.
        found[SUBJECT, "declared"] = {}
    for holding in ownership.holdings:
        if not (holding.restated or holding.owned in silent):
            basis = "register" if holding.basis == "register" else "declared"
            ends = [f"{float(end):g}" for end in (holding.min_pct, holding.max_pct) if end is not None]
            share = f"{'-'.join(dict.fromkeys(ends))}%" if ends else "control"
            found.setdefault((holding.owned, basis), {}).setdefault(holding.owner, []).append(share)
    return {
        f"{basis} {_company_key(parties[owned])}": Holders(
            company=parties[owned].name,
            basis="register" if basis == "register" else "declared",
            holders=tuple(_holder(parties[owner], shares) for owner, shares in owners.items()),
        )
        for (owned, basis), owners in found.items()
    }


def _seen(hit: Hit, run_id: str) -> SeenHit:
    shared = hit.model_dump(include={"party_name", "list", "entry_id", "topic", "status"})
    return SeenHit(hit_id=hit.id, run_id=run_id, bases=tuple(sorted(clearance_bases(hit))), **shared)


def _hits_behind(reason: AssessedReason, result: Result) -> list[Hit]:
    open_hits = [hit for hit in result.screening.hits if hit.is_open]
    if reason.code in _THROUGH_OWNERS:
        listed = {path[0] for paths in result.ownership.blocked_paths.values() for path in paths}
        return [hit for hit in open_hits if hit.topic == "sanction" and hit.party in listed - {SUBJECT}]
    of_its_topic = [hit for hit in open_hits if hit.topic == _HIT_TOPICS.get(reason.code)]
    # A stored reason names its hit only in words. One that names none rests on all that it could mean.
    named = [
        hit for hit in of_its_topic if hit.party_name in reason.message and hit.entry_id in reason.message
    ]
    return named or of_its_topic


def _finding_behind(reason: AssessedReason, result: Result) -> SeenFinding | None:
    finding = result.research.finding(reason.finding.id) if reason.finding else None
    return SeenFinding.of(finding) if finding else None


def _company_key(party: Party) -> str:
    return SUBJECT if party.id == SUBJECT else party.number or " ".join(words(party.name))


def _holder(party: Party, shares: list[str]) -> Holder:
    share = ", ".join(sorted(set(shares) - {"control"})) or "control"
    return Holder(name=party.name, number=party.number, birth_date=party.birth_date, share=share)
