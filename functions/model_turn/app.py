from kyb.steps.model_turn import model_turn
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    if event.get("probe"):
        from kyb.steps.probe_model import probe_model

        return probe_model().model_dump()
    return model_turn(event["run_id"], event["turn"])
