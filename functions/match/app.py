from kyb.steps.start_up import preload

preload("kyb.steps.match")

from kyb.steps.asking import AskingContext
from kyb.steps.match import match
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    match(AskingContext(event["run_id"]), event["position"])
