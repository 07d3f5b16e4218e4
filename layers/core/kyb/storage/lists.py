"""Where sanctions lists are kept: a folder on a laptop, a bucket in the stack, under the same keys."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kyb.domain.errors import KybError


class ListStore(Protocol):
    """Both methods raise `KybError` when the store fails."""

    def get(self, key: str) -> bytes | None:
        """None when nothing is stored under the key."""

    def put(self, key: str, content: bytes) -> None:
        """A reader sees the old content or the new, never a part."""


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

    def sweep(self) -> None:
        """Removes what a killed command left half written."""
        for partial in self.folder.glob("*/*/.*.partial"):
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
    """Imports boto3 only when used, since `kyb screen` has no need of it."""

    def get(self, key: str) -> bytes | None:
        from botocore.exceptions import BotoCoreError, ClientError

        from kyb.storage.aws import resource, s3

        try:
            return s3().get_object(Bucket=resource("KYB_LISTS_BUCKET"), Key=key)["Body"].read()
        except s3().exceptions.NoSuchKey:
            return None
        except (BotoCoreError, ClientError) as error:
            raise KybError(f"Cannot read {key} from the lists bucket: {error}") from error

    def put(self, key: str, content: bytes) -> None:
        from botocore.exceptions import BotoCoreError, ClientError

        from kyb.storage.aws import resource, s3

        try:
            s3().put_object(Bucket=resource("KYB_LISTS_BUCKET"), Key=key, Body=content)
        except (BotoCoreError, ClientError) as error:
            raise KybError(f"Cannot write {key} to the lists bucket: {error}") from error
