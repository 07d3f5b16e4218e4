from kyb.steps.post_webhook import post_webhook, probe_webhook
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    if event.get("probe"):
        return probe_webhook().model_dump()
    failed = [record for record in event["Records"] if not post_webhook(record)]
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in failed]}
