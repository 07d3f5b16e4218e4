from kyb.steps.post_webhook import post_webhook
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    failed = [record for record in event["Records"] if not post_webhook(record)]
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in failed]}
