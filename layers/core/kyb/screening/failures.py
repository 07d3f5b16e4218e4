"""Why each list's last failed download failed. It is kept beside the list, and outlasts a later success."""

from contextlib import suppress

from pydantic import ValidationError

from kyb.domain.errors import KybError
from kyb.domain.sources import SourceError
from kyb.domain.value import now
from kyb.screening.pointers import list_folder
from kyb.storage.lists import ListStore


def note_failure(store: ListStore, name: str, why: str) -> None:
    failure = SourceError(at=now(), detail=f"It was not refreshed: {why.rstrip('.')}.")
    # The store may be the very thing that failed, which the caller reports.
    with suppress(KybError):
        store.put(_key(name), failure.model_dump_json().encode())


def last_failure(store: ListStore, name: str) -> SourceError | None:
    try:
        return SourceError.model_validate_json(store.get(_key(name)) or b"")
    except ValidationError:
        return None


def _key(name: str) -> str:
    return f"{list_folder(name)}failure.json"
