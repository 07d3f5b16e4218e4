"""Lists of the firm's own. Once added, they are kept and searched as the official ones are."""

import gzip
import re
from collections.abc import Sequence

from pydantic import ValidationError

from kyb.domain.errors import BadInput, NoSuchRecord, TooLarge, describe
from kyb.domain.run.party import Party, party_id
from kyb.domain.run.screening import Hit, ListVersion, Topic
from kyb.domain.sources import is_own_list
from kyb.screening.entry import Edition, Entry
from kyb.screening.library import install, list_versions, uninstall
from kyb.screening.pointers import own_lists
from kyb.screening.publisher import unpacked
from kyb.screening.screen import screen
from kyb.screening.watchlists import topic_of
from kyb.storage.lists import ListStore

MAX_OWN_LISTS = 20
MAX_NAMES = 300_000
"""In one list, aliases included. An index of more would crowd the functions that screen."""
UPLOADS = "lists"
"""Where lists wait among the uploads that are on their way in."""


def own_name(given: str) -> str:
    name = given.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise BadInput("A list's name has up to 40 letters, digits, hyphens and underscores, and no spaces.")
    if not is_own_list(name):
        raise BadInput(f"{name} is the name of an official list or a source, and cannot be one of your own.")
    return name


def own_topic(topics: Sequence[str]) -> Topic:
    """From FollowTheMoney's topics, which are matched whole: `sanction.linked` is no sanction."""
    topic = topic_of(tuple(topics))
    if topic != "sanction" and "export.control" in topics:
        return "export_control"
    return topic if topic in ("sanction", "pep") else "own_list"


def add_own_list(store: ListStore, name: str, entries: list[Entry], *, force: bool = False) -> ListVersion:
    if len({name, *own_lists(store)}) > MAX_OWN_LISTS:
        raise BadInput(f"there are {MAX_OWN_LISTS} lists of your own already; remove one, or join two")
    if not entries:
        raise BadInput("it names nobody")
    if sum(len(entry.names) + len(entry.weak_aliases) for entry in entries) > MAX_NAMES:
        raise TooLarge(f"it has more than {MAX_NAMES:,} names")
    # The order of the rows makes no new edition.
    return install(store, name, Edition(sorted(entries, key=lambda entry: entry.id)), force=force)


def remove_own_list(store: ListStore, name: str) -> ListVersion:
    if name not in (names := own_lists(store)):
        raise NoSuchRecord(f"You have no list {name!r}. Your own lists: {', '.join(names) or 'none'}.")
    uninstall(store, name)
    return list_versions(store, [name])[0]


def entries_naming(store: ListStore, person: str) -> tuple[Hit, ...]:
    """For a person who asks what the firm holds about them."""
    return screen([Party(id=party_id(person), name=person, kind="person")], store, own_lists(store)).hits


def pack(entries: Sequence[Entry]) -> bytes:
    """As a list is sent to a stack: one entry a line, gzipped."""
    return gzip.compress(
        "\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries).encode()
    )


def unpack(content: bytes) -> list[Entry]:
    try:
        return [Entry.model_validate_json(line) for line in unpacked(content).splitlines() if line.strip()]
    except ValidationError as error:
        raise BadInput(f"an entry cannot be read ({describe(error)})") from None
    except ValueError as error:
        raise BadInput(str(error)) from None
