"""The web application, and the socket that it answers on."""

import errno
import logging
import os
import secrets
import socket
from http import HTTPStatus

from flask import Flask, Response, request
from werkzeug import serving
from werkzeug.exceptions import HTTPException

from kyb.domain.errors import BadInput, KybError
from kyb_console import api, cases, origins, queue, start
from kyb_console.desk import Desk
from kyb_console.pages import page, status_of

HOST = "127.0.0.1"
MAX_BODY_BYTES = 1_000_000


def listen(port: int) -> socket.socket:
    """Comes before the stack starts, so that a port in use is reported at once."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        why = (
            "is in use"
            if error.errno == errno.EADDRINUSE
            else f"cannot be used ({os.strerror(error.errno or 0)})"
        )
        raise BadInput(f"Port {port} {why}. Choose another with --port.") from None


def make_server(desk: Desk, listener: socket.socket) -> serving.BaseWSGIServer:
    # Its line for each request would put searched names in the log.
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    port = listener.getsockname()[1]
    return serving.make_server(HOST, port, _application(desk), threaded=True, fd=listener.fileno())


def _application(desk: Desk) -> Flask:
    app = Flask(__name__)
    app.config.update(DESK=desk, SECRET_KEY=secrets.token_hex(), MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.before_request(origins.refuse_other_origins)
    app.after_request(origins.protect)
    for part in (api, queue, start, cases):
        app.register_blueprint(part.routes)
    app.register_error_handler(KybError, lambda error: _problem(status_of(error), str(error)))
    app.register_error_handler(
        HTTPException, lambda error: _problem(HTTPStatus(error.code), error.description)
    )
    return app


def _problem(status: HTTPStatus, detail: str) -> Response:
    if request.path.startswith("/v1"):
        return api.problem(status, detail)
    return page("problem.html", status, title=status.phrase, detail=detail)
