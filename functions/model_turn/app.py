from kyb.steps.context import Context
from kyb.steps.model_turn import model_turn
from kyb.steps.read_page import read_page
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    if event.get("probe"):
        from kyb.steps.probe_model import probe_model

        return probe_model().model_dump()
    context = Context(event["run_id"])
    if position := event.get("position"):
        read_page(context, event["turn"], position)
        return {}
    return model_turn(context, event["turn"], may_plan=event.get("may_plan", False))
