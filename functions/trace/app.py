from kyb.steps.trace import trace

from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return trace(event["run_id"], event["layer"])
