"""The base of every value that is passed between steps or stored."""

import hashlib
import json
from datetime import UTC, datetime

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


def now() -> datetime:
    return datetime.now(UTC)


def is_none(value: object) -> bool:
    """For `exclude_if`, on a field that is written only when it is used."""
    return value is None


def digest(*parts: object) -> str:
    """A SHA-256 of JSON-like parts that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
