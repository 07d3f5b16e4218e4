from kyb.steps.conclude import conclude
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return conclude(event["run_id"])
