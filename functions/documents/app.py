from kyb.documents.receive import receive, show_to_model
from kyb.domain.customer.attachment import NewDocument
from kyb.domain.errors import BadInput
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    """Takes an upload to read, or the id of an attached document to show to a model."""
    if document_id := event.get("document_id"):
        from kyb.customers.attach import follow_model

        follow_model(event["customer_id"], document_id, show_to_model)
        return None
    sent = NewDocument.model_validate(event["sent"])
    try:
        return receive(event["customer_id"], event["company"], sent, event["sha256"]).model_dump(mode="json")
    except BadInput as error:
        return {"refused": type(error).__name__, "why": str(error)}
