"""Carries any text as one segment of a path.

An HTTP API decodes a path before its function sees it, and cuts it at `?`, so percent-encoding is not enough.
"""

import base64
import re
from urllib.parse import quote

PREFIX = "base64:"
_FRAGILE = re.compile(rf"[/?#%\\]|^\.+$|^{PREFIX}")


def to_segment(text: str) -> str:
    if _FRAGILE.search(text) or not text.isprintable():
        return PREFIX + base64.urlsafe_b64encode(text.encode(errors="replace")).decode().rstrip("=")
    return quote(text, safe="")


def from_segment(decoded: str) -> str:
    """The text of a segment whose percent signs the gateway has decoded."""
    if not decoded.startswith(PREFIX):
        return decoded
    try:
        # Padding may be left out, and too much of it does no harm.
        return base64.urlsafe_b64decode(decoded.removeprefix(PREFIX) + "==").decode()
    except ValueError:
        return decoded
