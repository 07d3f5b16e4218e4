import kyb.sources.catalog  # noqa: F401  Every call asks the registers, so they load with the function.
from kyb.steps.context import Context
from kyb.steps.lookup import lookup
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    lookup(Context(event["run_id"]), event["layer"], event["position"])
