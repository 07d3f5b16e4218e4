"""The stored copy of each list. Every version keeps its own index, and a pointer names the current one."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.screening import ListVersion
from kyb.domain.sources import LISTS
from kyb.domain.value import now
from kyb.release import code_digest
from kyb.screening.entry import Edition
from kyb.screening.index import Index
from kyb.screening.pointers import Pointer, Validators, list_folder, point, pointer_key, pointer_of
from kyb.screening.publishers import doubts
from kyb.storage.lists import ListStore

REFRESH_AFTER = timedelta(hours=6)
"""As often as the stack's schedule."""

# A warm function screens many runs against one version.
_opened: dict[str, Index] = {}


def list_versions(store: ListStore, names: Iterable[str]) -> tuple[ListVersion, ...]:
    versions = (_version(name, pointer_of(store, name)) for name in names)
    # Only its entries tell whether a short list is doubtful.
    return tuple(open_list(store, each.list)[0] if any(doubts(each)) else each for each in versions)


def open_list(store: ListStore, name: str) -> tuple[ListVersion, Index | None]:
    """A list that cannot be read, for whatever reason, is missing."""
    try:
        if pointer := pointer_of(store, name):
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


def is_due(store: ListStore, name: str) -> bool:
    """Whether to ask its publisher before screening. An imported copy serves until it is stale."""
    pointer = pointer_of(store, name)
    if pointer is None or open_list(store, name)[0].status != "current":
        return True
    return not pointer.imported and abs(now() - pointer.refreshed_at) > REFRESH_AFTER


def validators_of(store: ListStore, name: str) -> Validators:
    """Empty if the files are needed even unchanged: the copy is damaged, or another release read them."""
    pointer = pointer_of(store, name)
    if pointer and pointer.validators and pointer.read_by == code_digest() and open_list(store, name)[1]:
        return pointer.validators
    return {}


def confirm(store: ListStore, name: str, validators: Validators) -> None:
    """The publisher says that the files are unchanged. Another command may have replaced the copy since."""
    pointer = pointer_of(store, name)
    if pointer and pointer.validators == validators:
        point(store, name, pointer.model_copy(update={"refreshed_at": now()}))


def install(
    store: ListStore,
    name: str,
    edition: Edition,
    *,
    force: bool = False,
    validators: Validators | None = None,
) -> ListVersion:
    """Makes the edition current. One that is suddenly much shorter raises `BadInput`, unless forced.

    Only a download has `validators`.
    """
    entries, names = len(edition.entries), sum(len(entry.names) for entry in edition.entries)
    if not force and (last := pointer_of(store, name)):
        _refuse_shrunken(name, "entries", last.entries, entries)
        _refuse_shrunken(name, "names", last.names, names)
    index = Index.build(edition.entries)
    pointer = Pointer(
        version=index.version,
        published_at=edition.published_at,
        refreshed_at=now(),
        entries=entries,
        names=names,
        lacks_aliases=edition.lacks_aliases,
        read_by=code_digest(),
        imported=validators is None,
        validators=validators or {},
    )
    store.put(_index_key(name, index.version), index.dump())
    point(store, name, pointer)
    return _version(name, pointer)


def reindex(store: ListStore, name: str) -> None:
    """Stores the index as this release builds it. Until then, every function that opens it builds it anew."""
    pointer = pointer_of(store, name)
    if pointer and (index := open_list(store, name)[1]) and index.was_rebuilt:
        store.put(_index_key(name, pointer.version), index.dump())
        _opened[name] = replace(index, was_rebuilt=False)


def uninstall(store: ListStore, name: str) -> None:
    """With every edition that it has had. The pointer goes last, so that a broken removal can be repeated."""
    store.delete([*store.keys(list_folder(name)), pointer_key(name)])
    _opened.pop(name, None)


def _is_invented(index: Index) -> bool:
    """The demo's list is short by design, and says what it is in every entry."""
    return all(index.entry(position).programmes == ("DEMO",) for position in range(len(index.lines)))


def _refuse_shrunken(name: str, what: str, before: int, after: int) -> None:
    # A handful of delistings is ordinary, however short the list. A firm prunes its own more freely.
    most_lost = min(before / 2, max(before / 10, 5)) if name in LISTS else max(before / 2, 20)
    if before - after > most_lost:
        raise BadInput(
            f"it has {after:,} {what} where the last copy had {before:,} "
            "(if that is right, `--force` accepts it)"
        )


def _load(store: ListStore, name: str, version: str) -> Index:
    return Index.load(store.get(_index_key(name, version)) or b"")


def _version(name: str, pointer: Pointer | None) -> ListVersion:
    if pointer is None:
        return ListVersion(list=name, status="missing", own=name not in LISTS)
    shown = pointer.model_dump(include=set(ListVersion.model_fields))
    return ListVersion(list=name, status="current", own=name not in LISTS, **shown).as_of(now())


def _index_key(name: str, version: str) -> str:
    return f"{list_folder(name)}{version}.zip"
