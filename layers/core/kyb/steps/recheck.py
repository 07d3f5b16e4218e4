"""When a recheck is spared its research."""

from kyb.domain.customer.run_ended import is_accepted
from kyb.domain.run.changes import gains
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.result import Facts
from kyb.steps.context import Context
from kyb.storage import timeline
from kyb.storage.documents import RESULT
from kyb.storage.folder import Document, Folder

RESEARCH_STANDS = Document("research-stands", Reason)
"""The note that takes the place of research in a recheck that found nothing new."""


def research_stands(context: Context, facts: Facts) -> bool:
    """A recheck researches only when the registers say something new, or the last research does not stand."""
    if context.run.cause != "recheck":
        return False
    customer = timeline.load(str(context.run.customer_id))
    if customer.imported and not customer.imported.is_read:
        return False
    researched = customer.runs.researched if customer.runs else None
    last = Folder(researched.run_id).get(RESULT) if researched else None
    if last is None or gains(last, facts):
        return False
    for reason in last.assessment.reasons:
        cut_it_short = reason.kind.has(Trait.OUTAGE) or reason.code == Code.research_incomplete
        # An approval accepts that the search was down then, and not that it is never made.
        is_excused = is_accepted(customer, reason) and reason.about != "tavily"
        if cut_it_short and reason.outcome != "clear" and not is_excused:
            return False
    message = f"The registers show nothing new, so the research of run {last.run_id} was not repeated."
    context.folder.put(RESEARCH_STANDS, Reason(code=Code.research_not_repeated, message=message))
    return True
