from kyb.steps.refresh_lists import refresh_lists
from kyb.steps.telemetry import Event, count, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    failed = list(refresh_lists([event["list"]] if "list" in event else None))
    count(ListRefreshFailed=len(failed))
    return {"failed": failed}
