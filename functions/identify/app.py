from kyb.steps.identify import identify
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return identify(event["run_id"])
