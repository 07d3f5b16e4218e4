"""Everything that stands beside a run's result."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.dismissal import Dismissal, Reinstatement
from kyb.domain.customer.record import Review
from kyb.domain.customer.review import Clearance, Decision, Withdrawal, clearance_bases
from kyb.domain.run.result import Result
from kyb.domain.value import Value
from kyb.storage import run_list, timeline
from kyb.storage.belonging import customer_id_of
from kyb.storage.documents import RESULT
from kyb.storage.folder import Folder
from kyb.storage.review_documents import CLEARANCE, DECISION, EXPORT

Record = TypeVar("Record", bound=Value)


def stored_review(run_id: str) -> Review:
    """Acts are on the customer's timeline. Until the upgrade, older ones are only in the run's folder."""
    folder = Folder(run_id)
    stored, summary = folder.verbatim(RESULT), run_list.summary_of(run_id)
    if stored is None:
        return Review()
    result = Result.model_validate_json(stored)
    customer_id = customer_id_of(result)
    acts, run = timeline.acts(customer_id), timeline.entry_of_run(customer_id, run_id)
    bases = {basis for hit in result.screening.hits for basis in clearance_bases(hit)}
    decisions = [act for act in acts if isinstance(act, Decided)]
    on_others = [act for act in decisions if act.run_id != run_id] if run else []
    cleared = _as(Clearance, (act for act in acts if isinstance(act, Cleared) and act.basis in bases))
    clearances = dict.fromkeys((*folder.all(CLEARANCE), *cleared))
    return Review(
        result_hash=hashlib.sha256(stored).hexdigest(),
        decisions=_as(Decision, (it for it in decisions if it.run_id == run_id)) or (*folder.all(DECISION),),
        clearances=tuple(sorted(clearances, key=lambda clearance: clearance.at)),
        withdrawals=_as(Withdrawal, (it for it in acts if isinstance(it, Withdrawn) and it.basis in bases)),
        earlier_decisions=_as(Decision, (it for it in on_others if run and it.number < run.number)),
        later_decisions=_as(Decision, (it for it in on_others if run and it.number > run.number)),
        dismissals=_as(Dismissal, (act for act in acts if isinstance(act, Dismissed))),
        reinstatements=_as(Reinstatement, (act for act in acts if isinstance(act, Reinstated))),
        exports=tuple(folder.all(EXPORT)),
        next_run_id=summary.next_run_id if summary else None,
        customer_id=customer_id,
        last_entry=timeline.load(customer_id).last_entry or None,
        run_entry=run.number if run else None,
    )


def _as(record: type[Record], acts: Iterable[Value]) -> tuple[Record, ...]:
    return tuple(record.model_validate(dict(act)) for act in acts)
