"""The console acts with its user's authority, so no other web page may drive or read it."""

import re

from flask import abort, request
from werkzeug import Response

from kyb.dossier.pages import style_source
from kyb.storage.attachments import bucket_origin
from kyb_console.desk import current_desk

# Any port, so that a tunnel works. Any other name could be a stranger's, pointed at 127.0.0.1.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
# Without scripts, Back can show a customer what they typed only if the browser has kept the page.
_CACHING: dict[str | None, str] = {"static": "no-cache", "answering": "private, no-cache"}


def refuse_other_origins() -> None:
    """Browsers say where a request comes from."""
    is_own = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if not (_origin_is_ours() and (is_own or _follows_a_link())):
        abort(403, "A page on another origin may not use this server.")


def _origin_is_ours() -> bool:
    origin = request.headers.get("Origin")
    if settings := current_desk().sign_in:
        # A browser adds the cookie by itself, so whatever changes something must say where it comes from.
        if origin is None and request.method not in ("GET", "HEAD"):
            abort(403, f"This needs the header Origin: {settings.address}")
        return origin in (None, settings.address)
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "This server answers only as 127.0.0.1 or localhost.")
    # Programs such as curl say nothing, and pass.
    return origin in (None, f"http://{host}")


def _follows_a_link() -> bool:
    """A ticket may link to a case: opening a page changes nothing, and the opener cannot read it."""
    is_page = request.blueprint != "api" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.method == "GET" and is_page


def protect(response: Response) -> Response:
    storage = f" {bucket_origin()}" if current_desk().is_hosted else ""
    response.headers.update(
        {
            "Content-Security-Policy": (
                f"default-src 'none'; style-src 'self' {style_source()}; script-src 'self'; img-src 'self'; "
                f"connect-src 'self'{storage}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
            ),
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            # With `no-referrer`, browsers would send our own forms as `Origin: null`.
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": _CACHING.get(request.blueprint or request.endpoint, "no-store"),
        }
    )
    settings = current_desk().sign_in
    if settings and settings.address.startswith("https:"):
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
