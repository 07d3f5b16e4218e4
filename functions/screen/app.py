from kyb.steps.start_up import preload

preload("kyb.steps.screen")

from kyb.steps.context import Context
from kyb.steps.screen import screen
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return screen(Context(event["run_id"]), matched=event.get("matched", False))
