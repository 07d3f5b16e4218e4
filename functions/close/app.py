from kyb.steps.close import close, sweep
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    """Takes an execution's status event, or the schedule's input."""
    if execution := event.get("detail"):
        close(execution["name"], execution["status"])
        return None
    return sweep(event["older_than_s"])
