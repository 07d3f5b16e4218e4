"""Hands a file of the stack's to the browser."""

from flask import Response

from kyb.domain.customer.attachment import as_attachment
from kyb.storage.blobs import LINK_LIFE_S
from kyb_console.desk import current_desk
from kyb_console.pages import page

# Lambda's replies stop at 6 MB, and Base64 adds a third.
MAX_HOSTED_BYTES = 4_000_000


def download(url: str, filename: str) -> Response:
    """`url` is a presigned address that the API gave. `filename` must be of our own making."""
    desk = current_desk()
    # One byte more than a hosted console can pass on tells enough.
    only_start = {"Range": f"bytes=0-{MAX_HOSTED_BYTES}"} if desk.is_hosted else None
    content = desk.client.download(url, only_start).content
    if desk.is_hosted and len(content) > MAX_HOSTED_BYTES:
        return page("download.html", url=url, filename=filename, minutes=LINK_LIFE_S // 60)
    return attachment(content, filename)


def attachment(content: bytes, filename: str) -> Response:
    headers = {"Content-Disposition": as_attachment(filename)}
    return Response(content, headers=headers, mimetype="application/octet-stream")
