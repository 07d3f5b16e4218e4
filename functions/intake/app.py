import json

from kyb.steps.start_up import preload

preload("kyb.customers.start")

from kyb.customers.start import start_run
from kyb.domain.actor import Actor
from kyb.domain.errors import BadInput
from kyb.domain.run.request import parse_request
from kyb.steps.telemetry import Event, lambda_handler, logger, report_failure


@lambda_handler
def handler(event: Event) -> object:
    failed = [record for record in event["Records"] if not _accept(record)]
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in failed]}


def _accept(record: Event) -> bool:
    """A message that fails here is delivered again, and at last kept in the dead-letter queue."""
    try:
        onboarding = json.loads(record["body"])
        request = parse_request(json.dumps(onboarding["detail"], ensure_ascii=False, separators=(",", ":")))
        sender = Actor.trusted(f"event:{onboarding.get('source', 'unknown')}")
        start_run(sender, request, default_key=onboarding["id"])
        return True
    except BadInput as error:
        logger().warning("Request refused", cause=str(error), message_id=record["messageId"])
    except Exception as error:
        report_failure(error)
    return False
