from kyb.steps.context import Context
from kyb.steps.telemetry import Event, lambda_handler
from kyb.steps.trace import trace


@lambda_handler
def handler(event: Event) -> object:
    return trace(Context(event["run_id"]), event["layer"])
