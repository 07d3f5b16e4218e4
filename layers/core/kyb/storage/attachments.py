"""Customers' documents in S3. A sender writes only under `incoming/`, which expires in a day."""

import secrets

from kyb.domain.customer.attachment import MAX_DOCUMENT_BYTES, Attachment, Upload, as_attachment, check_size
from kyb.domain.errors import NoSuchRecord
from kyb.storage import aws, blobs

# A phone on a slow line must be able to start in time.
UPLOAD_LIFE_S = 900
_OPAQUE = "application/octet-stream"


def incoming_prefix(customer_id: str) -> str:
    """Uploads that were never attached lie here."""
    return f"incoming/{customer_id}/"


def new_upload(customer_id: str) -> Upload:
    """A Lambda function takes at most 6 MB, so the file goes straight to S3."""
    upload_id = secrets.token_hex(16)
    form = aws.s3().generate_presigned_post(
        _bucket(),
        _incoming(customer_id, upload_id),
        Fields={"Content-Type": _OPAQUE},
        Conditions=[{"Content-Type": _OPAQUE}, ["content-length-range", 1, MAX_DOCUMENT_BYTES]],
        ExpiresIn=UPLOAD_LIFE_S,
    )
    return Upload(upload_id=upload_id, url=form["url"], fields=form["fields"])


def uploaded(customer_id: str, upload_id: str) -> bytes:
    client = aws.s3()
    try:
        found = client.get_object(Bucket=_bucket(), Key=_incoming(customer_id, upload_id))
    except client.exceptions.NoSuchKey:
        raise NoSuchRecord("upload_id: no file has arrived for it, or it was attached already") from None
    check_size(found["ContentLength"])
    return found["Body"].read()


def discard_upload(customer_id: str, upload_id: str) -> None:
    aws.s3().delete_object(Bucket=_bucket(), Key=_incoming(customer_id, upload_id))


def store(customer_id: str, sha256: str, content: bytes) -> None:
    aws.s3().put_object(Bucket=_bucket(), Key=_key(customer_id, sha256), Body=content, ContentType=_OPAQUE)


def read(customer_id: str, document: Attachment) -> bytes:
    return blobs.read(_key(customer_id, document.sha256))


def store_part(customer_id: str, sha256: str, part: str, content: bytes) -> None:
    """Something that was read from the document, which is erased with it."""
    aws.s3().put_object(Bucket=_bucket(), Key=f"{_key(customer_id, sha256)}.{part}", Body=content)


def read_part(customer_id: str, sha256: str, part: str) -> bytes:
    return blobs.read(f"{_key(customer_id, sha256)}.{part}")


def download_url(customer_id: str, document: Attachment) -> str:
    """A browser saves what it gets there, and never shows it."""
    wanted = {
        "Bucket": _bucket(),
        "Key": _key(customer_id, document.sha256),
        "ResponseContentType": _OPAQUE,
        "ResponseContentDisposition": as_attachment(document.file_name),
    }
    return aws.s3().generate_presigned_url("get_object", Params=wanted, ExpiresIn=blobs.LINK_LIFE_S)


def bucket_origin() -> str:
    """Where a browser sends an upload."""
    return aws.s3().meta.endpoint_url.replace("://", f"://{_bucket()}.", 1)


def _key(customer_id: str, sha256: str) -> str:
    """Under the prefix of the customer's other bodies, with which it is erased."""
    return f"runs/{customer_id}/documents/{sha256}"


def _incoming(customer_id: str, upload_id: str) -> str:
    return incoming_prefix(customer_id) + upload_id


def _bucket() -> str:
    return aws.resource("KYB_BODIES_BUCKET")
