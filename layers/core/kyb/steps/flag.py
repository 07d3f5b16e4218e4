"""Puts a reason before a person, outside a run."""

from kyb.domain.actor import KYB
from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.dismissal import SeenFinding
from kyb.domain.customer.state import Customer
from kyb.domain.run.report import Reason
from kyb.domain.value import now
from kyb.storage.policies import current_policy


def flag(customer: Customer, reason: Reason, finding: SeenFinding | None = None) -> Flagged | None:
    """The entry that does so, unless the customer has had the reason."""
    [assessed] = current_policy().assess([reason]).reasons
    if assessed.outcome == "clear" or reason.concern_id in customer.concerns:
        return None
    concern = CaseReason(**dict(assessed), run_id=str(customer.latest_run_id), seen_finding=finding)
    return Flagged(at=now(), by=KYB.id, by_name=KYB.name, concern=concern)
