"""The console acts with its user's authority and has no login, so no other web page may drive or read it."""

import re

from flask import Response, abort, request

from kyb.dossier.pages import style_source

# Any port, so that a tunnel works. Any other name could be a stranger's, pointed at 127.0.0.1.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)


def refuse_other_origins() -> None:
    """Browsers say where a request comes from. Programs such as curl say nothing, and pass."""
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "This server answers only as 127.0.0.1 or localhost.")
    own_origin = f"http://{host}"
    is_own = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if request.headers.get("Origin", own_origin) != own_origin or not (is_own or _follows_a_link()):
        abort(403, "A page on another origin may not use this server.")


def _follows_a_link() -> bool:
    """A ticket may link to a case: opening a page changes nothing, and the opener cannot read it."""
    is_page = request.blueprint != "api" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.method == "GET" and is_page


def protect(response: Response) -> Response:
    response.headers.update(
        {
            "Content-Security-Policy": (
                f"default-src 'none'; style-src 'self' {style_source()}; script-src 'self'; img-src 'self'; "
                "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
            ),
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            # With `no-referrer`, browsers would send our own forms as `Origin: null`.
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-cache" if request.endpoint == "static" else "no-store",
        }
    )
    return response
