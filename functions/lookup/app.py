import kyb.sources.catalog  # noqa: F401  Every call asks the registers, so they load with the function.
from kyb.steps.asking import AskingContext
from kyb.steps.lookup import lookup
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    lookup(AskingContext(event["run_id"]), event["layer"], event["position"])
