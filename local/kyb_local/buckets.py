"""S3: the objects of a run lie in the database, and the lists in the folder that `kyb screen` reads too."""

import io
from pathlib import Path
from typing import Any

from botocore.response import StreamingBody

from kyb.storage.lists import FolderStore, ListStore
from kyb_local.calls import aws_error
from kyb_local.database import Database


class Buckets:
    def __init__(self, database: Database, lists_dir: Path) -> None:
        self._stores: dict[str, ListStore] = {
            "BodiesBucket": _Bodies(database),
            "ListsBucket": FolderStore(lists_dir),
        }

    def get_object(self, params: dict[str, Any]) -> dict[str, Any]:
        body = self._stores[params["Bucket"]].get(params["Key"])
        if body is None:
            raise aws_error("NoSuchKey", params["Key"])
        return {"Body": StreamingBody(io.BytesIO(body), len(body)), "ContentLength": len(body)}

    def put_object(self, params: dict[str, Any]) -> dict[str, Any]:
        body = params["Body"]
        self._stores[params["Bucket"]].put(params["Key"], body.encode() if isinstance(body, str) else body)
        return {}


class _Bodies:
    def __init__(self, database: Database) -> None:
        self._database = database
        with database.transaction("IMMEDIATE") as db:
            db.execute("CREATE TABLE IF NOT EXISTS BodiesBucket (key TEXT PRIMARY KEY, body BLOB NOT NULL)")

    def get(self, key: str) -> bytes | None:
        with self._database.transaction("DEFERRED") as db:
            row = db.execute("SELECT body FROM BodiesBucket WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, key: str, content: bytes) -> None:
        with self._database.transaction("IMMEDIATE") as db:
            db.execute("INSERT OR REPLACE INTO BodiesBucket VALUES (?, ?)", [key, content])
