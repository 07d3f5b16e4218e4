"""How documents get from a browser or a program to storage, and back."""

import base64
from http import HTTPStatus
from typing import Any

from flask import Blueprint, abort, current_app, jsonify, redirect, request, url_for
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from kyb.api.client import path
from kyb.api.documents import send_file
from kyb.domain.customer.attachment import (
    MAX_DOCUMENT_BYTES,
    Attachment,
    DocumentDownload,
    PagePicture,
    Upload,
)
from kyb.domain.customer.evidence import CheckedDocument
from kyb.domain.customer.record import CustomerRecord
from kyb.storage.attachments import UPLOAD_LIFE_S
from kyb_console.access import PublicBlueprint
from kyb_console.desk import current_desk, own_address
from kyb_console.downloads import download

routes = Blueprint("documents", __name__)
relay_routes = PublicBlueprint("upload_relay", __name__)

_FORM_BYTES = 1_000_000


@routes.get("/customers/<reference:customer_id>/documents/<document_id>")
def download_document(customer_id: str, document_id: str) -> Response:
    document = _downloadable(customer_id, document_id)
    if current_desk().is_hosted:
        return redirect(document.url)
    return download(document.url, document.file_name)


@routes.get("/customers/<reference:customer_id>/documents/<document_id>/pages/<int:page>")
def page_picture(customer_id: str, document_id: str, page: int) -> Response:
    found = current_desk().client.get(
        path("customers", customer_id, "documents", document_id, "pages", str(page))
    )
    return Response(base64.b64decode(PagePicture.model_validate(found).jpeg), content_type="image/jpeg")


@routes.get("/v1/customers/<reference:customer_id>/documents/<document_id>")
def describe_document(customer_id: str, document_id: str) -> Response:
    described = _downloadable(customer_id, document_id).model_dump(mode="json")
    if not current_desk().is_hosted:
        here = url_for(".download_document", customer_id=customer_id, document_id=document_id)
        described["url"] = own_address() + here
    return jsonify(described)


@routes.post("/v1/customers/<reference:customer_id>/uploads")
def add_upload(customer_id: str) -> Response:
    return upload_reply(current_desk().client.post(path("customers", customer_id, "uploads")))


@routes.post("/v1/list-uploads")
def add_list_upload() -> Response:
    return upload_reply(current_desk().client.post(path("list-uploads")))


@routes.post("/v1/link/uploads")
def add_link_upload() -> Response:
    sent = request.get_json(force=True, silent=True)
    token = sent.get("token") if isinstance(sent, dict) else None
    return upload_reply(current_desk().client.post(path("link", "uploads"), token=token))


@relay_routes.post("/uploads")
def relay_upload() -> Response:
    """It stands in for storage's own address, so the signed ticket is all the authority that it needs."""
    files = posted_files()
    try:
        upload = Upload.model_validate(_signer().loads(request.form["ticket"], max_age=UPLOAD_LIFE_S))
    except BadData:
        abort(HTTPStatus.FORBIDDEN, "This upload has expired. Start it again.")
    if len(files) != 1:
        abort(HTTPStatus.BAD_REQUEST)
    send_file(current_desk().client, upload, files[0].read())
    return Response(status=HTTPStatus.NO_CONTENT)


def upload_reply(made: Any) -> Response:
    """Only the hosted console's pages may write to the bucket, and the local one has no address."""
    if not current_desk().is_hosted:
        url = own_address() + url_for("upload_relay.relay_upload")
        made = made | {"url": url, "fields": {"ticket": _signer().dumps(made)}}
    reply = jsonify(made)
    reply.status_code = HTTPStatus.CREATED
    return reply


def posted_files() -> list[FileStorage]:
    """Call it before anything else reads the form, which is otherwise held to a smaller size."""
    request.max_content_length = MAX_DOCUMENT_BYTES + _FORM_BYTES
    return [file for file in request.files.getlist("file") if file.filename]


def shown_documents(customer: CustomerRecord, *, is_current: bool = True) -> list[Attachment]:
    """Newest first. Those of the past are not searched, since the search is for today's people."""
    if not (customer.documents and is_current):
        return list(reversed(customer.documents))
    found = current_desk().client.get(path("customers", customer.customer_id, "documents"))
    return [CheckedDocument.model_validate(each) for each in found]


def _downloadable(customer_id: str, document_id: str) -> DocumentDownload:
    described = current_desk().client.get(path("customers", customer_id, "documents", document_id))
    return DocumentDownload.model_validate(described)


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="upload")
