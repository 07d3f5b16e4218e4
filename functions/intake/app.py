import json

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from kyb.customers.start import start_run
from kyb.domain.actor import Actor
from kyb.domain.errors import BadInput
from kyb.domain.run.request import parse_request
from kyb.steps.telemetry import Event, lambda_handler, logger, report_failure


@lambda_handler
def handler(event: Event) -> object:
    processor = BatchProcessor(EventType.SQS, raise_on_entire_batch_failure=False)
    return process_partial_response(event, _accept, processor)


def _accept(record: SQSRecord) -> None:
    """A message that fails here is delivered again, and at last kept in the dead-letter queue."""
    try:
        onboarding = record.json_body
        request = parse_request(json.dumps(onboarding["detail"], ensure_ascii=False, separators=(",", ":")))
        sender = Actor.trusted(f"event:{onboarding.get('source', 'unknown')}")
        start_run(sender, request, default_key=onboarding["id"])
    except BadInput as error:
        logger().warning("Request refused", cause=str(error), message_id=record.message_id)
        raise
    except Exception as error:
        report_failure(error)
        raise
