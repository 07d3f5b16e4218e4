"""The index of parties that a pass leaves in the bodies bucket, as `parties/STARTED/RULES/AFTER`.

STARTED is when that pass began. A part covers a stretch of the book that begins after the customer AFTER.
"""

from datetime import datetime

from kyb.domain.value import Root
from kyb.storage import aws, blobs
from kyb.storage.folder import Document, Folder

PREFIX = "parties/"
_FILE = Folder("passes")
_WITHDRAWN = Document("indexes-withdrawn", Root[datetime])


def folder_of(started_at: datetime) -> str:
    """They sort by time."""
    return f"{PREFIX}{started_at:%Y%m%dT%H%M%S.%f}/"


def store(key: str, part: bytes) -> None:
    aws.s3().put_object(Bucket=aws.resource("KYB_BODIES_BUCKET"), Key=key, Body=part)


def read(key: str) -> bytes | None:
    try:
        return blobs.read(key)
    except aws.s3().exceptions.NoSuchKey:
        return None


def has(key: str) -> bool:
    return "Contents" in aws.s3().list_objects_v2(Bucket=aws.resource("KYB_BODIES_BUCKET"), Prefix=key)


def withdraw(before: datetime) -> None:
    """Tells a pass that began earlier, and is still storing parts, that they may hold an erased name."""
    _FILE.revise(_WITHDRAWN, _WITHDRAWN.model(before), version=int(before.timestamp() * 1e6))


def withdrawn_before() -> datetime | None:
    stored = _FILE.get(_WITHDRAWN)
    return stored.root if stored else None
