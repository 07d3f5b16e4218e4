"""Where a run that monitoring started differs from one that somebody asked for."""

from collections.abc import Sequence

from kyb.domain.customer.run_record import OUTAGES
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Released, RunEnded
from kyb.domain.run.changes import gains
from kyb.domain.run.party import Party
from kyb.domain.run.report import Reason
from kyb.domain.run.result import MONITORING_CAUSES, Facts, Run
from kyb.steps.context import Context
from kyb.storage import timeline
from kyb.storage.documents import RESULT
from kyb.storage.folder import Document, Folder

RESEARCH_STANDS = Document("research-stands", Reason)
"""The note that takes the place of research in a recheck that found nothing new."""


def with_remembered(parties: Sequence[Party], run: Run, customer: Customer) -> tuple[Party, ...]:
    """A listed owner must be seen even when the register that named them does not answer."""
    if run.cause not in MONITORING_CAUSES:
        return tuple(parties)
    seen = {party.bare() for party in parties}
    return (*parties, *(party for party in customer.parties if party not in seen))


def research_stands(context: Context, facts: Facts) -> bool:
    """A recheck researches only when the registers say something new, or the last research does not stand."""
    if context.run.cause != "recheck":
        return False
    customer = timeline.load(str(context.run.customer_id))
    researched = [run for run in customer.runs.values() if run.researched]
    if not researched:
        return False
    last = researched[-1]
    gaps = {reason.key for reason in last.reasons if reason.code in (*OUTAGES, "research_incomplete")}
    if gaps - customer.accepted or _was_dismissed(last, customer):
        return False
    if gains(Folder(last.run_id).require(RESULT), facts):
        return False
    message = f"The registers show nothing new, so the research of run {last.run_id} was not repeated."
    context.folder.put(RESEARCH_STANDS, Reason(code="research_not_repeated", message=message))
    return True


def _was_dismissed(run: RunEnded, customer: Customer) -> bool:
    """Dismissing held cases drops what their research found, which nobody has read."""
    later = (entry for entry in customer.timeline if entry.number > run.number)
    return any(isinstance(entry, Released) and entry.dismissed for entry in later)
