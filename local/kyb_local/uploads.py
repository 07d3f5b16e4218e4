"""S3's presigned forms. moto enforces none of their conditions, so this does."""

import base64
import io
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

import httpx
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from kyb.domain.value import now


def receive(request: httpx.Request, put_object: Callable[[dict[str, Any]], object]) -> httpx.Response:
    """The signature is not checked, since no form comes here from outside this process unsigned."""
    media_type, options = parse_options_header(request.headers["Content-Type"])
    body = request.read()
    _, form, files = FormDataParser().parse(io.BytesIO(body), media_type, len(body), options)
    with files["file"].stream as stream:
        content = stream.read()
    # A bucket whose name has capitals, as it does here, is named in the path.
    fields = {**form.to_dict(), "bucket": request.url.path.strip("/")}
    policy = json.loads(base64.b64decode(form["policy"]))
    is_allowed = all(_is_met(condition, fields, len(content)) for condition in policy["conditions"])
    if not is_allowed or datetime.fromisoformat(policy["expiration"]) < now():
        return httpx.Response(403)
    put_object({"Bucket": fields["bucket"], "Key": fields["key"], "Body": content})
    return httpx.Response(204)


def _is_met(condition: Any, fields: dict[str, str], size: int) -> bool:
    match condition:
        case ["content-length-range", int(least), int(most)]:
            return least <= size <= most
        case dict():
            return condition.items() <= fields.items()
    return False
