from kyb.steps.context import Context
from kyb.steps.match import match
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    match(Context(event["run_id"]), event["position"])
