"""A change of policy reaches a customer, with no new run."""

from collections.abc import Sequence
from typing import Literal

from kyb.domain.customer.cases import needs_a_decision
from kyb.domain.customer.concerns import CaseReason, with_grounds
from kyb.domain.customer.entry import Entry, Move
from kyb.domain.customer.imported import COVERED_CAUSES
from kyb.domain.customer.owners import Holders
from kyb.domain.customer.reassessment import AppliedPolicy, Grounds, Ruling
from kyb.domain.customer.state import Customer, RunMark
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import Rating
from kyb.domain.run.reasons import Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Result


class PolicyApplied(Entry):
    kind: Literal["policy"] = "policy"
    version: str
    why: tuple[str, ...]
    rulings: dict[str, Ruling]
    rating: Rating
    raised: tuple[CaseReason, ...] = ()
    lapsed: tuple[str, ...] = ()
    closes_case: bool = False
    owners: dict[str, Holders] = {}
    """Those that are accepted with the customer, if the case closes."""

    def sentence(self) -> str:
        in_words = (why.replace("_", " ").capitalize() for why in self.why)
        return " ".join((f"Applied the new policy {self.version}.", *in_words))

    def apply(self, customer: Customer) -> Move | None:
        customer.applied_policy = AppliedPolicy(entry=self.number, version=self.version, rulings=self.rulings)
        customer.rating = self.rating
        for concern in customer.unresolved:
            ruling = self.rulings.get(concern.id)
            if concern.id in self.lapsed:
                concern.meet("voided", self.ending)
            elif ruling and ruling.outcome != "clear":
                concern.outcome, concern.risk = ruling.outcome, ruling.risk
        for reason in self.raised:
            customer.raise_concern(
                reason, "policy_change", self.ending, customer.concerns.get(reason.concern_id)
            )
        if not (self.raised or self.closes_case):
            return None
        customer.proposals = ()
        if customer.open_case and any(reason.outcome == "review" for reason in self.raised):
            customer.open_case.waiting_until = None
        return Move(
            "raised" if self.raised else "checked", customer.latest_run_id, "policy_change", self.owners
        )


def standing_runs(customer: Customer) -> list[RunMark]:
    """The latest, and then the one whose research stands, if that is another."""
    marks = customer.require_runs()
    return list(dict.fromkeys(mark for mark in (marks.latest, marks.researched) if mark))


def standing_reasons(results: Sequence[Result]) -> list[CaseReason]:
    """Notes included. `results` are those of the standing runs."""
    latest, *researched = results
    reasons = list(with_grounds(latest))
    shown = {reason.concern_id for reason in reasons}
    earlier = (reason for result in researched for reason in with_grounds(result))
    return reasons + [it for it in earlier if it.kind.has(Trait.RESEARCH) and it.concern_id not in shown]


def grounds_of(customer: Customer, results: Sequence[Result]) -> Grounds:
    reasons = standing_reasons(results)
    rulings, versions = _last_rulings(customer, results, reasons)
    accepted = {key: concern for key, concern in customer.concerns.items() if concern.state == "accepted"}
    answered = set(accepted)
    imported = customer.imported if results[0].cause in COVERED_CAUSES else None
    for reason in reasons:
        if customer.has_fallen(reason) or (imported and imported.accepts(reason.kind)):
            answered.add(reason.concern_id)
        elif (concern := accepted.get(reason.concern_id)) and concern.is_outgrown_by(reason):
            answered.discard(concern.id)
    # A stored next action is the old policy's.
    plain = (Reason.model_validate(dict(reason) | {"next_action": None}) for reason in reasons)
    is_screened = all(watched.is_screened for watched in customer.watched.values())
    return Grounds(
        name=customer.name,
        reference=customer.reference,
        profile=Profile.of(results[0]).model_copy(update={"reasons": tuple(plain)}),
        rulings=rulings,
        versions=tuple(sorted(versions)),
        rating=customer.rating,
        open={concern.id: concern.code for concern in customer.unresolved},
        answered=tuple(sorted(answered)),
        accepted_codes=tuple(sorted({concern.code for concern in accepted.values()})),
        has_case=customer.open_case is not None,
        needs_person=needs_a_decision(customer) or not is_screened,
        is_applicant=customer.status == "applicant",
    )


def _last_rulings(
    customer: Customer, results: Sequence[Result], reasons: Sequence[CaseReason]
) -> tuple[dict[str, Ruling], set[str]]:
    """With the versions that gave them: each run's own, unless a policy has been applied since."""
    applied, marks = customer.applied_policy, standing_runs(customer)
    if applied and all(mark.entry < applied.entry for mark in marks):
        return applied.rulings, {applied.version}
    rulings, versions = Ruling.by_concern(reasons), set()
    for mark, result in zip(marks, results, strict=True):
        own = {reason.concern_id for reason in reasons if reason.run_id == mark.run_id}
        if applied and mark.entry < applied.entry:
            rulings |= {key: ruling for key, ruling in applied.rulings.items() if key in own}
            version = applied.version
        else:
            version = result.assessment.policy_version or ""
        if own or result is results[0]:
            versions.add(version)
    return rulings, versions
