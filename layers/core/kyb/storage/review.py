"""Everything that stands beside a run's result."""

import hashlib

from kyb.domain.customer.case_rules import decisions_bearing_on
from kyb.domain.customer.review import Clearance, Decision, Review, Withdrawal, clearance_bases
from kyb.domain.customer.timeline import Cleared, Decided, Withdrawn
from kyb.domain.run.result import Result
from kyb.storage import run_list, timeline
from kyb.storage.belonging import customer_id_of
from kyb.storage.documents import CLEARANCE, DECISION, EXPORT, RESULT
from kyb.storage.folder import Folder


def stored_review(run_id: str) -> Review:
    """Acts are on the customer's timeline. Until the upgrade, older ones are only in the run's file."""
    folder = Folder(run_id)
    stored, summary = folder.verbatim(RESULT), run_list.summary_of(run_id)
    if stored is None:
        return Review()
    result = Result.model_validate_json(stored)
    customer = timeline.load(customer_id_of(result))
    bases = {basis for hit in result.screening.hits for basis in clearance_bases(hit)}
    decisions, clearances, withdrawals = [], folder.all(CLEARANCE), []
    for entry in customer.timeline:
        if isinstance(entry, Decided) and entry.run_id == run_id:
            decisions.append(Decision.model_validate(dict(entry)))
        elif isinstance(entry, Cleared) and entry.basis in bases:
            clearances.append(Clearance.model_validate(dict(entry)))
        elif isinstance(entry, Withdrawn) and entry.basis in bases:
            withdrawals.append(Withdrawal.model_validate(dict(entry)))
    return Review(
        result_hash=hashlib.sha256(stored).hexdigest(),
        decisions=tuple(decisions or folder.all(DECISION)),
        clearances=tuple(sorted(dict.fromkeys(clearances), key=lambda clearance: clearance.at)),
        withdrawals=tuple(withdrawals),
        earlier_decisions=decisions_bearing_on(customer, run_id),
        exports=tuple(folder.all(EXPORT)),
        next_run_id=summary.next_run_id if summary else None,
        customer_id=customer.customer_id,
        last_entry=customer.last_entry or None,
    )
