"""A request as a provider receives it, and its response."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Received:
    source: str
    path: str
    """Under the source's base URL."""
    params: Mapping[str, str]
    headers: Mapping[str, str]
    """By lower-case name."""
    body: Any = None


@dataclass(frozen=True)
class Response:
    body: object = ""
    """Text is sent as it is, and anything else as JSON."""
    status: int | None = 200
    """None hangs up without a reply."""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def content(self) -> bytes:
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()
