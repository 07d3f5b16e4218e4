from kyb.steps.refresh_lists import refresh_lists
from kyb.steps.telemetry import Event, count, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    failed = refresh_lists(event.get("lists"), force=event.get("force") is True)
    count(ListRefreshFailed=len(failed))
    return {"failed": failed}
