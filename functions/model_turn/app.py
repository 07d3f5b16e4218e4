from kyb.steps.model_turn import model_turn
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return model_turn(event["run_id"], event["turn"])
