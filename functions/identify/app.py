from kyb.steps.context import Context
from kyb.steps.identify import identify
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return identify(Context(event["run_id"]))
