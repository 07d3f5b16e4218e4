"""Where sanctions lists are kept: a folder on a laptop, a bucket in the stack, under the same keys."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from kyb.domain.errors import KybError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class ListStore(Protocol):
    """Each method raise `KybError` when the store fails."""

    def get(self, key: str) -> bytes | None:
        """None when nothing is stored under the key."""

    def put(self, key: str, content: bytes) -> None:
        """A reader sees the old content or the new, never a part."""

    def keys(self, prefix: str) -> list[str]:
        """In order. `prefix` ends with a slash."""

    def delete(self, keys: list[str]) -> None:
        """A key that holds nothing is passed over."""


@dataclass(frozen=True)
class FolderStore:
    folder: Path

    def get(self, key: str) -> bytes | None:
        try:
            return (self.folder / key).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise KybError(f"Cannot read {self.folder / key}: {error.strerror}.") from None

    def put(self, key: str, content: bytes) -> None:
        path = self.folder / key
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                _write_whole(path, content)
            except FileNotFoundError:
                # Another command swept the folder at that very moment.
                _write_whole(path, content)
        except OSError as error:
            raise KybError(f"Cannot write {path}: {error.strerror}.") from None

    def keys(self, prefix: str) -> list[str]:
        try:
            files = [file for file in (self.folder / prefix).rglob("[!.]*") if file.is_file()]
        except OSError as error:
            raise KybError(f"Cannot read {self.folder / prefix}: {error.strerror}.") from None
        return sorted(file.relative_to(self.folder).as_posix() for file in files)

    def delete(self, keys: list[str]) -> None:
        for key in keys:
            try:
                (self.folder / key).unlink(missing_ok=True)
            except OSError as error:
                raise KybError(f"Cannot delete {self.folder / key}: {error.strerror}.") from None

    def sweep(self) -> None:
        """Removes what a killed command left half written."""
        for partial in self.folder.rglob(".*.partial"):
            with suppress(OSError):
                partial.unlink()


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class BucketStore:
    def get(self, key: str) -> bytes | None:
        with _bucket(f"read {key} from") as (s3, bucket):
            try:
                return s3.get_object(Bucket=bucket, Key=key)["Body"].read()
            except s3.exceptions.NoSuchKey:
                return None

    def put(self, key: str, content: bytes) -> None:
        with _bucket(f"write {key} to") as (s3, bucket):
            s3.put_object(Bucket=bucket, Key=key, Body=content)

    def keys(self, prefix: str) -> list[str]:
        with _bucket(f"list {prefix} in") as (s3, bucket):
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
            return [found["Key"] for page in pages for found in page.get("Contents", ())]

    def delete(self, keys: list[str]) -> None:
        for key in keys:
            with _bucket(f"delete {key} from") as (s3, bucket):
                s3.delete_object(Bucket=bucket, Key=key)


@contextmanager
def _bucket(doing: str) -> Iterator[tuple["S3Client", str]]:
    """Imports botocore only when used, since `kyb screen` has no need of it."""
    from botocore.exceptions import BotoCoreError, ClientError

    from kyb.storage.aws import resource, s3

    try:
        yield s3(), resource("KYB_LISTS_BUCKET")
    except (BotoCoreError, ClientError) as error:
        raise KybError(f"Cannot {doing} the lists bucket: {error}") from error
