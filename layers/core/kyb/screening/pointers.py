"""Which version of each list is current. Reading that needs no matcher."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import AwareDatetime, ValidationError

from kyb.domain.run.screening import ListVersion
from kyb.domain.sources import LISTS
from kyb.domain.value import Value
from kyb.storage.lists import ListStore

FORMAT = 1
_OWN_POINTERS = f"v{FORMAT}/own/current/"

Validators = dict[str, dict[str, str]]
"""For each file of a download, by a hash of its address, the headers that ask whether it has changed."""


class Pointer(Value):
    version: str
    published_at: datetime | None
    refreshed_at: AwareDatetime
    entries: int
    names: int
    lacks_aliases: bool = False
    read_by: str | None = None
    """The release that read the files."""
    imported: bool = False
    validators: Validators = {}


def own_lists(store: ListStore) -> tuple[str, ...]:
    names = (key.removeprefix(_OWN_POINTERS).partition("/")[0] for key in store.keys(_OWN_POINTERS))
    return tuple(dict.fromkeys(names))


def lists_in_use(store: ListStore, enabled: Iterable[str]) -> tuple[str, ...]:
    """The firm's own lists contact nobody, so they are on from when they are added."""
    return (*enabled, *own_lists(store))


def have_changed(store: ListStore, screened: Iterable[ListVersion]) -> bool:
    """Whether a list has a new version, or has been added, since a screening used these."""
    versions = {used.list: used.version for used in screened}
    pointers = {name: pointer_of(store, name) for name in dict.fromkeys(lists_in_use(store, versions))}
    return any(pointer and pointer.version != versions.get(name) for name, pointer in pointers.items())


def list_folder(name: str) -> str:
    return f"v{FORMAT}/{name}/" if name in LISTS else f"v{FORMAT}/own/editions/{name}/"


def point(store: ListStore, name: str, pointer: Pointer) -> None:
    store.put(pointer_key(name), pointer.model_dump_json().encode())


def pointer_of(store: ListStore, name: str) -> Pointer | None:
    try:
        return Pointer.model_validate_json(store.get(pointer_key(name)) or b"")
    except ValidationError:
        return None


def pointer_key(name: str) -> str:
    """Those of the firm's own lists lie together, so that one short listing names them all."""
    return f"{list_folder(name)}current.json" if name in LISTS else f"{_OWN_POINTERS}{name}/current.json"
