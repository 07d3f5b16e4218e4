from kyb.steps.metrics import count
from kyb.steps.refresh_lists import load_own_list, refresh_lists
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    if "upload_id" in event:
        load_own_list(event["own_list"], event["upload_id"], force=event["force"])
        return {}
    failed = refresh_lists(event.get("lists"), force=event.get("force") is True)
    count(ListRefreshFailed=len(failed))
    return {"failed": failed}
