import kyb.sources.catalog  # noqa: F401  Every call asks the registers, so they load with the function.
from kyb.steps.asking import AskingContext
from kyb.steps.check import check
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    check(AskingContext(event["run_id"]), event["capability"])
