"""Everything that stands beside a run's result."""

import hashlib

from kyb.domain.review import Review
from kyb.storage import queue
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import CLEARANCE, DECISION, EXPORT, RESULT


def stored_review(run_id: str) -> Review:
    case = CaseFile(run_id)
    result, summary = case.verbatim(RESULT), queue.summary_of(run_id)
    return Review(
        result_hash=hashlib.sha256(result).hexdigest() if result else None,
        decisions=tuple(case.all(DECISION)),
        clearances=tuple(sorted(case.all(CLEARANCE), key=lambda clearance: clearance.at)),
        exports=tuple(case.all(EXPORT)),
        next_run_id=summary.next_run_id if summary else None,
    )
