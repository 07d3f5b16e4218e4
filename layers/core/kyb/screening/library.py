"""The stored copy of each list. Every version keeps its own index, and a pointer names the current one."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from pydantic import AwareDatetime, ValidationError

from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value, now
from kyb.screening.entry import Edition
from kyb.screening.index import Index, matcher_version
from kyb.screening.publishers import doubts
from kyb.storage.lists import ListStore

FORMAT = 1
STALE_AFTER = timedelta(days=7)

# A warm function screens many runs against one version.
_opened: dict[str, Index] = {}


class _Pointer(Value):
    version: str
    published_at: datetime | None
    refreshed_at: AwareDatetime
    entries: int
    names: int
    matcher: str | None = None


def list_versions(store: ListStore, names: Iterable[str]) -> tuple[ListVersion, ...]:
    return tuple(_version(name, _pointer(store, name)) for name in names)


def open_list(store: ListStore, name: str) -> tuple[ListVersion, Index | None]:
    """A list that cannot be read, for whatever reason, is missing."""
    try:
        if pointer := _pointer(store, name):
            index = _opened.get(name)
            if index is None or index.version != pointer.version:
                index = _opened[name] = _load(store, name, pointer.version)
            version = _version(name, pointer)
            doubtful = any(doubts(version)) and not _is_invented(index)
            return version.model_copy(update={"doubtful": doubtful}), index
    except KybError:
        pass
    return _version(name, None), None


def open_edition(store: ListStore, name: str, version: str) -> Index | None:
    """Any edition that was ever current. None when it cannot be read."""
    try:
        return _load(store, name, version)
    except KybError:
        return None


def reindex(store: ListStore, name: str) -> None:
    """Stores the current edition's index afresh if another matcher built it, so that it opens quickly."""
    pointer = _pointer(store, name)
    if pointer and pointer.matcher != matcher_version() and (index := open_list(store, name)[1]):
        store.put(_index_key(name, pointer.version), index.dump())
        if _pointer(store, name) == pointer:
            _point(store, name, pointer.model_copy(update={"matcher": matcher_version()}))


def install(store: ListStore, name: str, edition: Edition, *, force: bool = False) -> ListVersion:
    """Makes the edition current. One that is suddenly much shorter raises `BadInput`, unless forced."""
    entries, names = len(edition.entries), sum(len(entry.names) for entry in edition.entries)
    if not force and (last := _pointer(store, name)):
        _refuse_shrunken("entries", last.entries, entries)
        _refuse_shrunken("names", last.names, names)
    index = Index.build(edition.entries)
    pointer = _Pointer(
        version=index.version,
        published_at=edition.published_at,
        refreshed_at=now(),
        entries=entries,
        names=names,
        matcher=matcher_version(),
    )
    store.put(_index_key(name, index.version), index.dump())
    _point(store, name, pointer)
    return _version(name, pointer)


def _is_invented(index: Index) -> bool:
    """The demo's list is short by design, and says what it is in every entry."""
    return all(index.entry(position).programmes == ("DEMO",) for position in range(len(index.lines)))


def _refuse_shrunken(what: str, before: int, after: int) -> None:
    lost = before - after
    # A handful of delistings is ordinary, however short the list.
    if lost > before / 2 or lost > max(before / 10, 5):
        raise BadInput(
            f"it has {after:,} {what} where the last copy had {before:,} "
            "(if that is right, `--force` accepts it)"
        )


def _load(store: ListStore, name: str, version: str) -> Index:
    return Index.load(store.get(_index_key(name, version)) or b"")


def _point(store: ListStore, name: str, pointer: _Pointer) -> None:
    store.put(_pointer_key(name), pointer.model_dump_json().encode())


def _pointer(store: ListStore, name: str) -> _Pointer | None:
    try:
        return _Pointer.model_validate_json(store.get(_pointer_key(name)) or b"")
    except ValidationError:
        return None


def _version(name: str, pointer: _Pointer | None) -> ListVersion:
    if pointer is None:
        return ListVersion(list=name, status="missing")
    stale = now() - pointer.refreshed_at > STALE_AFTER
    return ListVersion(
        list=name, status="stale" if stale else "current", **pointer.model_dump(exclude={"names", "matcher"})
    )


def _pointer_key(name: str) -> str:
    return f"v{FORMAT}/{name}/current.json"


def _index_key(name: str, version: str) -> str:
    return f"v{FORMAT}/{name}/{version}.zip"
