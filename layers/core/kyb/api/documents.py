"""Sending a document, as the commands and the console do it: to storage first, then to the customer."""

from kyb.api.client import Client, path
from kyb.domain.customer.attachment import AttachedDocument, Upload, check_size
from kyb.domain.errors import KybError


def attach_file(client: Client, customer: str, name: str, content: bytes) -> AttachedDocument:
    check_size(len(content))
    upload = Upload.model_validate(client.post(path("customers", customer, "uploads")))
    send_file(client, upload, content)
    attached = client.post(path("customers", customer, "documents"), upload_id=upload.upload_id, name=name)
    return AttachedDocument.model_validate(attached)


def send_file(client: Client, upload: Upload, content: bytes) -> None:
    check_size(len(content))
    # The form is signed already, and S3 refuses a second signature.
    reply = client.exchange("POST", upload.url, data=upload.fields, files={"file": content}, auth=None)
    if not reply.is_success:
        raise KybError(f"Storage refused the file with status {reply.status_code}; try it again.")
