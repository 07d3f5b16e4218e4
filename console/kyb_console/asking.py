"""The analyst's side of asking: the link, and attaching a document."""

from http import HTTPStatus

from flask import Blueprint, current_app, jsonify, request
from itsdangerous import Signer
from werkzeug import Response

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.domain.customer.asking import Link, link_path
from kyb.domain.errors import BadInput
from kyb_console.acting import from_page
from kyb_console.customers import send
from kyb_console.desk import current_desk, own_address
from kyb_console.documents import posted_files
from kyb_console.forms import typed
from kyb_console.pages import page

routes = Blueprint("asking", __name__)


@routes.post("/customers/<customer_id>/link")
def ask(customer_id: str) -> Response:
    def show_link() -> Response:
        link = _with_address(send(customer_id, "link", message=typed("message"), secret=_link_secret()))
        return page("link.html", link=link, customer=current_desk().client.customer(customer_id, whole=False))

    return from_page(show_link)


@routes.post("/v1/customers/<reference:customer_id>/link")
def ask_for_program(customer_id: str) -> Response:
    reply = current_desk().client.exchange(
        "POST", path("customers", customer_id, "link"), content=request.get_data()
    )
    if not reply.is_success:
        return Response(reply.content, reply.status_code, content_type=reply.headers["Content-Type"])
    made = jsonify(_with_address(reply.json()).model_dump(mode="json"))
    made.status_code = HTTPStatus.CREATED
    return made


@routes.post("/customers/<customer_id>/documents")
def attach(customer_id: str) -> Response:
    """With scripts on, the files have gone to storage already, and the form comes without them."""
    files = posted_files()

    def attach_all() -> None:
        if not files and "uploaded" not in request.form:
            raise BadInput("Choose a file first.")
        for file in files:
            attach_file(current_desk().client, customer_id, str(file.filename), file.read())

    return from_page(attach_all)


def _link_secret() -> str | None:
    """The same for both clicks of a double click, so that the second shows the link which the first made."""
    form_key = request.form.get("form_key")
    return Signer(current_app.config["SECRET_KEY"], salt="link").sign(form_key).decode() if form_key else None


def _with_address(made: object) -> Link:
    """A stack that hosts no console cannot know where this one answers."""
    link = Link.model_validate(made)
    return link.model_copy(update={"url": link.url or own_address() + link_path(link.token)})
