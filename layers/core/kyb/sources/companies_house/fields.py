"""Fields that say little enough for an odd value to be read as none, so that it spoils no reply."""

from contextlib import suppress
from datetime import date
from typing import Any

from kyb.sources.fields import Row, as_birth_date, as_date


def date_or_none(filed: Any) -> date | None:
    with suppress(TypeError, ValueError, AttributeError):
        return as_date(filed)
    return None


def birth_date_or_none(filed: Any) -> str | None:
    with suppress(TypeError, ValueError, AttributeError):
        return as_birth_date(filed)
    return None


def part(record: Row, field: str) -> Row:
    value = record.get(field)
    return value if isinstance(value, dict) else {}


def is_true(flag: object) -> bool:
    """Flags have arrived as text."""
    return str(flag).lower() in ("true", "1")
