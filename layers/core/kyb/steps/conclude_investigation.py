"""An investigation's last step: what it found joins the case, and what it wrote is stored."""

from functools import partial

from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.dismissal import SeenFinding, dismissal_of
from kyb.domain.customer.investigation import Investigation
from kyb.domain.customer.state import Customer
from kyb.domain.run.finding import Finding
from kyb.research.case.outcome import case_outcome
from kyb.research.outcome import reason_for
from kyb.research.subject import Subject
from kyb.research.transcript import load
from kyb.steps.flag import flag
from kyb.steps.telemetry import report_failure
from kyb.steps.twins import tell_the_twins
from kyb.storage import aws, investigations, run_list, timeline, under_way
from kyb.storage.documents import FACTS, RUN
from kyb.storage.folder import Folder
from kyb.storage.investigations import CASE_FILE, INVESTIGATION


def conclude_investigation(investigation_id: str, failure: str | None = None) -> dict[str, object]:
    """`failure` says why it is being closed from outside its execution."""
    folder = Folder(investigation_id)
    ended = folder.once(INVESTIGATION, lambda: _conclude(folder, failure))
    under_way.end(ended.customer_id, investigation_id)
    run_list.close(investigation_id)
    return {"run_id": investigation_id, "status": ended.status}


def _conclude(folder: Folder, failure: str | None) -> Investigation:
    begun = folder.require(CASE_FILE).brief
    unfinished = begun.model_copy(
        update={"status": "incomplete", "problems": (failure or "The model was never asked.",)}
    )
    if (transcript := load(folder)) is None:
        return unfinished
    try:
        written = case_outcome(begun, transcript, Subject(folder.require(RUN).request, folder.require(FACTS)))
        for finding in written.findings:
            tell_the_twins(timeline.append(begun.customer_id, partial(_join_case, finding)))
    except Exception as error:
        if not failure or isinstance(error, aws.ERRORS):
            raise
        # The fault that ended the execution would otherwise keep it open for ever.
        report_failure(error, folder.run_id)
        return unfinished
    customer = timeline.load(begun.customer_id)
    if written.question or customer.latest_run_id != begun.run_id:
        return written
    return investigations.brief_over(customer, written)


def _join_case(finding: Finding, customer: Customer) -> Flagged | None:
    seen = SeenFinding.of(finding)
    known = (it.seen_finding for it in customer.concerns.values() if it.seen_finding and it.state != "gone")
    is_known = any(earlier.covers(seen, earlier.found_on) for earlier in known)
    if is_known or dismissal_of(seen, customer.dismissals) or not customer.is_current:
        return None
    return flag(customer, reason_for(finding, None), seen)
