"""The base of every value that is passed between steps or stored."""

import hashlib
import json
import threading
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, RootModel
from pydantic_core import CoreSchema

T = TypeVar("T")

# Pydantic's building is not thread-safe, and locally all functions share one process.
_building = threading.RLock()
_being_built: set[type] = set()


class LazyModel(BaseModel):
    """Builds its validator and serializer at first use, since a function uses few of the models.

    A default of `Model.model_construct()` keeps it so, where `Model()` would build it at import.
    """

    model_config = ConfigDict(defer_build=True)

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        with _building:
            if cls in _being_built:
                return None
            _being_built.add(cls)
            try:
                return super().model_rebuild(**options)
            finally:
                _being_built.remove(cls)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        """Builds a model along with what holds it. Otherwise `to_json` fails on a part of a parsed value."""
        cls.model_rebuild(raise_errors=False)
        return handler(source)


class Value(LazyModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Root(LazyModel, RootModel[T], Generic[T]):
    """A union, a list or a plain value as a model."""


def now() -> datetime:
    return datetime.now(UTC)


def is_none(value: object) -> bool:
    """For `exclude_if`, on a field that is written only when it is used."""
    return value is None


def digest(*parts: object) -> str:
    """A SHA-256 of JSON-like parts that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
