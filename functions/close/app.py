from datetime import datetime, timedelta

from kyb.customers.abandoned import finish_abandoned
from kyb.domain.value import now
from kyb.steps.close import close, sweep
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    """Takes an execution's status event, or the time or age before which to sweep."""
    if execution := event.get("detail"):
        close(execution["name"], execution["status"])
        return None
    if "before" in event:
        before = datetime.fromisoformat(event["before"])
    else:
        before = now() - timedelta(seconds=event["older_than_s"])
    closed = sweep(before)
    finish_abandoned(before)
    return closed
