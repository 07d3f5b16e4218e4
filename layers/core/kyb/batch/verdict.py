"""As much of a result, and of its customer, as a row needs."""

from kyb.api.client import Client
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.errors import NoSuchRecord
from kyb.domain.run.policy import Outcome, Risk
from kyb.domain.run.result import Change, Result, RunStatus
from kyb.domain.value import Value


class Verdict(Value):
    """Its fields are named as the columns of the results are."""

    run_id: str
    status: RunStatus
    outcome: Outcome
    risk: Risk
    review_required: bool
    reasons: str
    changes: str
    customer_id: str
    customer_status: str
    case_id: str = ""
    case_state: str = ""
    last_entry: int
    met_outage: bool

    @classmethod
    def of(cls, result: Result, customer: CustomerRecord, *, is_import: bool = False) -> "Verdict":
        """An import may have accepted what the run left unknown, so its case says who needs a person."""
        found, case = result.assessment, customer.open_case
        return cls(
            run_id=result.run_id,
            status=result.status,
            outcome=found.outcome,
            risk=found.risk,
            review_required=case is not None if is_import else found.review_required,
            reasons=" | ".join(f"{reason.code}: {reason.message}" for reason in found.reasons),
            changes=" | ".join(map(_change, result.changes)),
            customer_id=customer.customer_id,
            customer_status=customer.status,
            case_id=case.case_id if case else "",
            case_state=case.state if case else "",
            last_entry=customer.last_entry,
            met_outage=result.status == "failed" or any(reason.retryable for reason in found.reasons),
        )


def verdict_if_ended(client: Client, run_id: str, *, is_import: bool = False) -> Verdict | None:
    result = client.result(run_id)
    customer = customer_after(client, result)
    return Verdict.of(result, customer, is_import=is_import) if customer else None


def customer_after(client: Client, result: Result) -> CustomerRecord | None:
    """None until the run is on its customer's timeline, which happens a moment after it ends."""
    if not result.finished_at or not result.customer_id:
        return None
    try:
        customer = client.customer(result.customer_id, links=False)
    except NoSuchRecord:
        return None
    return customer if result.run_id in customer.runs else None


def _change(change: Change) -> str:
    return f"{change.fact}: {change.before or 'none'} -> {change.after or 'none'}"
