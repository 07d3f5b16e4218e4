"""Where a customer stands today, which leads every page about it, whatever an older run concluded."""

from dataclasses import dataclass
from functools import cached_property

from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.relationship import Closed
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Decision
from kyb.domain.customer.summary import Case
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.run.reasons import Code
from kyb.domain.run.verdict import Wording, verdict_of

_BY_STATUS = {
    "restricted": Wording("restricted", "Restricted: a true match", "bad"),
    "rejected": Wording("rejected", "Rejected", "bad"),
    "closed": Wording("closed", "The relationship has ended", "plain"),
    "erased": Wording("erased", "Erased", "plain"),
}
_APPROVED = Wording("approved", "Approved", "good")
_CLOSED_AS = _BY_STATUS | {
    "approved": _APPROVED,
    "checked": Wording("clear", "A later check was clear", "good"),
    "lapsed": Wording("closed", "Nothing was left open", "plain"),
}
_ESCALATED = Wording("escalated", "Escalated: an approver must decide", "bad")
_PROPOSED = Wording("to_confirm", "Waiting for a second person", "warn")
_WAITING = Wording("waiting", "Waiting for the customer’s answer", "busy")
_EXPIRED = Wording("link_expired", "The customer’s link has expired unanswered", "warn")
_TO_ACCEPT = Wording("to_accept", "Nothing was found: waiting for a person to accept the customer", "busy")
_CLEARED = Wording("cleared", "Nothing is left open: ready for a decision", "busy")
_HELD = Wording("held", "Monitoring has found something, and holds the case for now", "warn")
_UNDECIDED = Wording("undecided", "Not accepted yet", "plain")


def case_wording(case: Case) -> Wording:
    """As much as a row of the queue can tell."""
    if case.state == "closed":
        return _CLOSED_AS.get(case.closed_as or "", Wording("closed", "Closed", "plain"))
    if case.proposals:
        return _PROPOSED
    if case.has_link_expired:
        return _EXPIRED
    if case.state != "open":
        return _ESCALATED if case.state == "escalated" else _WAITING
    if case.ready:
        return _CLEARED if case.concerns else _TO_ACCEPT
    if case.reasons[:1] == (Code.company_ambiguous,):
        return verdict_of("needs_input", None)
    if case.reasons[:1] == (Code.run_failed,):
        return verdict_of("failed", None)
    return verdict_of("completed", case.outcome)


@dataclass(frozen=True)
class Standing:
    customer: CustomerRecord

    @cached_property
    def wording(self) -> Wording:
        customer, case = self.customer, self.customer.open_case
        if by_status := _BY_STATUS.get(customer.status):
            # Nothing hides a rejection or a restriction, but work on it must show too.
            pending = _PROPOSED if customer.proposals else _ESCALATED if customer.is_escalated else None
            if pending:
                return by_status._replace(headline=f"{by_status.headline}. {pending.headline}")
            return by_status
        if customer.held_since:
            return _HELD
        if case is None and customer.status == "active":
            # The approval itself may lie further back than the entries that were read.
            has_accepted = any(concern.state == "accepted" for concern in customer.concerns)
            is_unchecked = customer.imported is not None and not customer.run_ids
            return (
                _APPROVED
                if self._approval or has_accepted or is_unchecked
                else verdict_of("completed", "clear")
            )
        if case is None:
            return _UNDECIDED
        return case_wording(case)

    @property
    def act(self) -> Decision | TrueMatch | Entry | None:
        """The act that brought the customer here, if one did."""
        timeline = reversed(self.customer.timeline)
        if self.customer.true_matches:
            return self.customer.true_matches[-1]
        if self.customer.status == "rejected":
            return self.customer.rejection
        if self.customer.status == "closed":
            return next((entry for entry in timeline if isinstance(entry, Closed)), None)
        if self.customer.is_escalated:
            return next((entry for entry in self._decisions if entry.decision == "escalate"), None)
        return self._approval if self.wording == _APPROVED else None

    @cached_property
    def open_reasons(self) -> list[CaseReason]:
        if self.customer.open_case is None and self.customer.held_since is None:
            return []
        return list(self.customer.unresolved)

    @property
    def _decisions(self) -> list[Decided]:
        """Newest first."""
        return [entry for entry in reversed(self.customer.timeline) if isinstance(entry, Decided)]

    @property
    def _approval(self) -> Decided | None:
        """The approval on which an active customer rests. None once a later run has needed none."""
        approval = next((it for it in self._decisions if it.decision == "approve" and not it.warning), None)
        latest = self.customer.runs.get(self.customer.latest_run_id or "")
        if approval and latest and latest.outcome == "clear" and latest.number > approval.number:
            return None
        return approval
