"""The analyst's console and the API, served on 127.0.0.1. Both reach runs only through the stack's API."""

from kyb_console.desk import Desk
from kyb_console.server import listen, make_server

__all__ = ["Desk", "listen", "make_server"]
