from kyb.sources.probe import probe
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    return {name: found.model_dump() for name, found in probe(event["sources"]).items()}
