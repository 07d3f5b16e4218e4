"""S3: objects lie in the database, but the lists lie in the folder that `kyb screen` reads too.

A bucket keeps one version of an object, so deleting that version deletes the object.
"""

import io
from pathlib import Path
from typing import Any

from botocore.response import StreamingBody

from kyb.storage.lists import FolderStore
from kyb_local.calls import aws_error
from kyb_local.database import Database

LISTS_BUCKET = "ListsBucket"
PAGE_KEYS = 1000


class Buckets:
    def __init__(self, database: Database, names: list[str], lists_dir: Path) -> None:
        self._buckets: dict[str, _TableBucket | _FolderBucket] = {
            name: _FolderBucket(lists_dir) if name == LISTS_BUCKET else _TableBucket(database, name)
            for name in names
        }

    def get_object(self, params: dict[str, Any]) -> dict[str, Any]:
        body = self._bucket(params).get(params["Key"])
        if body is None:
            raise aws_error("NoSuchKey", params["Key"])
        return {"Body": StreamingBody(io.BytesIO(body), len(body)), "ContentLength": len(body)}

    def head_object(self, params: dict[str, Any]) -> dict[str, Any]:
        body = self._bucket(params).get(params["Key"])
        if body is None:
            raise aws_error("404", "Not Found")
        return {"ContentLength": len(body)}

    def put_object(self, params: dict[str, Any]) -> dict[str, Any]:
        body = params["Body"].read() if hasattr(params["Body"], "read") else params["Body"]
        self._bucket(params).put(params["Key"], body.encode() if isinstance(body, str) else body)
        return {}

    def delete_object(self, params: dict[str, Any]) -> dict[str, Any]:
        self._bucket(params).delete([params["Key"]])
        return {}

    def delete_objects(self, params: dict[str, Any]) -> dict[str, Any]:
        doomed = params["Delete"]["Objects"]
        if not 0 < len(doomed) <= PAGE_KEYS:
            raise aws_error("MalformedXML", f"Name from 1 to {PAGE_KEYS} objects.")
        self._bucket(params).delete([each["Key"] for each in doomed])
        return {"Deleted": doomed}

    def list_objects_v2(self, params: dict[str, Any]) -> dict[str, Any]:
        objects, last = self._page(params, params.get("ContinuationToken") or params.get("StartAfter", ""))
        page: dict[str, Any] = {"KeyCount": len(objects), "IsTruncated": last is not None}
        if objects:
            page["Contents"] = objects
        if last:
            page["NextContinuationToken"] = last
        return page

    def list_object_versions(self, params: dict[str, Any]) -> dict[str, Any]:
        objects, last = self._page(params, params.get("KeyMarker", ""))
        page: dict[str, Any] = {"IsTruncated": last is not None}
        if objects:
            page["Versions"] = [each | {"VersionId": "null", "IsLatest": True} for each in objects]
        if last:
            page |= {"NextKeyMarker": last, "NextVersionIdMarker": "null"}
        return page

    def _page(self, params: dict[str, Any], after: str) -> tuple[list[dict[str, Any]], str | None]:
        """With its last key, if another page follows."""
        limit = min(params.get("MaxKeys", PAGE_KEYS), PAGE_KEYS)
        found = self._bucket(params).sizes(params.get("Prefix", ""), after, limit + 1)
        objects = [{"Key": key, "Size": size} for key, size in found[:limit]]
        return objects, found[limit - 1][0] if len(found) > limit else None

    def _bucket(self, params: dict[str, Any]) -> "_TableBucket | _FolderBucket":
        if params["Bucket"] not in self._buckets:
            raise aws_error("NoSuchBucket", params["Bucket"])
        return self._buckets[params["Bucket"]]


class _FolderBucket(FolderStore):
    def sizes(self, prefix: str, after: str, limit: int) -> list[tuple[str, int]]:
        found = ((key, file.stat().st_size) for key, file in files_by_key(self.folder).items())
        return sorted((key, size) for key, size in found if key.startswith(prefix) and key > after)[:limit]


def files_by_key(folder: Path) -> dict[str, Path]:
    """Leaves out the hidden files in which an object is being written."""
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file for file in files}


class _TableBucket:
    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name
        with database.writing() as db:
            db.execute(f"CREATE TABLE IF NOT EXISTS {name} (key TEXT PRIMARY KEY, body BLOB NOT NULL)")

    def get(self, key: str) -> bytes | None:
        with self._database.reading() as db:
            row = db.execute(f"SELECT body FROM {self._name} WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, key: str, content: bytes) -> None:
        with self._database.writing() as db:
            db.execute(f"INSERT OR REPLACE INTO {self._name} VALUES (?, ?)", [key, content])

    def delete(self, keys: list[str]) -> None:
        with self._database.writing() as db:
            db.executemany(f"DELETE FROM {self._name} WHERE key = ?", [[key] for key in keys])

    def sizes(self, prefix: str, after: str, limit: int) -> list[tuple[str, int]]:
        where = "key BETWEEN ? AND ? AND key != ? ORDER BY key LIMIT ?"
        values = [max(prefix, after), prefix + "\U0010ffff", after, limit]
        with self._database.reading() as db:
            return db.execute(f"SELECT key, length(body) FROM {self._name} WHERE {where}", values).fetchall()
