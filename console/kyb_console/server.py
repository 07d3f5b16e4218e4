"""The socket on which `kyb serve` answers."""

import errno
import logging
import os
import secrets
import socket

from werkzeug import serving

from kyb.domain.errors import BadInput
from kyb_console.application import make_application
from kyb_console.desk import Desk

HOST = "127.0.0.1"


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
    # The key lasts as long as the process, so a restart signs everyone out.
    application = make_application(desk, secrets.token_hex())
    return serving.make_server(HOST, port, application, threaded=True, fd=listener.fileno())
