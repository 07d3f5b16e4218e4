from kyb.steps.telemetry import Event, lambda_handler
from kyb_console.hosted import respond


@lambda_handler
def handler(event: Event) -> object:
    return respond(event)
