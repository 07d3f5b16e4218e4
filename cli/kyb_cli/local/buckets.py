"""S3: a bucket is a folder, and an object a file in it."""

import io
import os
import tempfile
from pathlib import Path
from typing import Any

from botocore.response import StreamingBody

from kyb_cli.local.calls import aws_error


class Buckets:
    def __init__(self, folders: dict[str, Path]) -> None:
        self._folders = folders

    def get_object(self, params: dict[str, Any]) -> dict[str, Any]:
        try:
            body = self._path(params).read_bytes()
        except FileNotFoundError:
            raise aws_error("NoSuchKey", params["Key"]) from None
        return {"Body": StreamingBody(io.BytesIO(body), len(body)), "ContentLength": len(body)}  # type: ignore[arg-type]

    def put_object(self, params: dict[str, Any]) -> dict[str, Any]:
        path, body = self._path(params), params["Body"]
        path.parent.mkdir(parents=True, exist_ok=True)
        # A reader sees the whole object or none of it, even if this process is killed.
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            draft.write(body.encode() if isinstance(body, str) else body)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
        return {}

    def _path(self, params: dict[str, Any]) -> Path:
        folder = self._folders[params["Bucket"]].resolve()
        path = (folder / params["Key"]).resolve()
        if folder not in path.parents:
            raise aws_error("NoSuchKey", params["Key"])
        return path
