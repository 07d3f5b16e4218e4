"""As much of a result, and of its customer, as a row needs."""

from dataclasses import dataclass

from kyb.api.client import Client
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.state import Case, CustomerSummary
from kyb.domain.errors import NoSuchRecord
from kyb.domain.run.policy import Assessment
from kyb.domain.run.result import Change, Result, RunStatus


@dataclass(frozen=True)
class Verdict:
    run_id: str
    status: RunStatus
    assessment: Assessment
    changes: tuple[Change, ...]
    customer: CustomerSummary
    open_case: Case | None

    @classmethod
    def of(cls, result: Result, customer: CustomerRecord) -> "Verdict":
        return cls(
            run_id=result.run_id,
            status=result.status,
            assessment=result.assessment,
            changes=result.changes,
            customer=customer.summary(),
            open_case=customer.open_case,
        )

    @property
    def met_outage(self) -> bool:
        return self.status == "failed" or any(reason.retryable for reason in self.assessment.reasons)


def customer_after(client: Client, result: Result) -> CustomerRecord | None:
    """None until the run is on its customer's timeline, which happens a moment after it ends."""
    if not result.finished_at or not result.customer_id:
        return None
    try:
        customer = client.customer(result.customer_id)
    except NoSuchRecord:
        return None
    return customer if result.run_id in customer.runs else None
