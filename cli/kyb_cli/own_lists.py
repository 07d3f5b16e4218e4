"""The firm's own lists, in the local state folder or on a deployed stack."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.screening import ListVersion
from kyb.screening.entry import Entry
from kyb.screening.library import list_versions
from kyb.screening.own_lists import add_own_list, own_name, pack, remove_own_list
from kyb.screening.pointers import lists_in_use
from kyb.screening.publisher import MAX_FILE_BYTES, unpacked
from kyb.screening.readers import ftm
from kyb.screening.readers.markup import is_json
from kyb.settings import load_settings
from kyb.spreadsheet.entries import read_entries
from kyb.spreadsheet.table import GivenFile
from kyb.storage.lists import FolderStore
from kyb_cli.files import read_file
from kyb_cli.home import home
from kyb_cli.output import warn

if TYPE_CHECKING:
    from kyb.api.client import Client

# As long as the function that loads a list may run.
LONGEST_LOAD_S = 900


def add_list(
    given_name: str,
    file: Path,
    encoding: str | None,
    stack: str | None,
    *,
    force: bool,
    copy_only: Sequence[str] = (),
) -> ListVersion:
    name = own_name(given_name)
    try:
        entries = _read(file, encoding, copy_only)
        if stack is None:
            return add_own_list(_store(), name, entries, force=force)
    except (BadInput, ValueError) as error:
        raise BadInput(f"The list {name} was not loaded: {str(error).rstrip('.')}.") from None
    with _connect(stack) as client:
        return send_list(client, name, entries, force=force)


def send_list(client: "Client", name: str, entries: Sequence[Entry], *, force: bool) -> ListVersion:
    """Waits until the stack has taken the list, or refused it."""
    from kyb.api.documents import send_file
    from kyb.api.polling import polls
    from kyb.customers.own_lists import ListState, Loading
    from kyb.domain.customer.attachment import Upload

    upload = Upload.model_validate(client.post("/v1/list-uploads"))
    send_file(client, upload, pack(entries))
    started = client.post(f"/v1/lists/{name}/editions", upload_id=upload.upload_id, force=force)
    since = Loading.model_validate(started).since
    for _ in polls(LONGEST_LOAD_S):
        state = ListState.model_validate(client.get(f"/v1/lists/{name}"))
        if state.version.refreshed_at and state.version.refreshed_at >= since:
            return state.version
        if state.last_error and state.last_error.at >= since:
            raise BadInput(f"The stack refused the list {name}. {state.last_error.detail}")
    raise KybError(f"The stack has not loaded the list {name}. The functions' log has the cause.")


def remove_list(given_name: str, stack: str | None) -> ListVersion:
    name = own_name(given_name)
    if stack is None:
        return remove_own_list(_store(), name)
    with _connect(stack) as client:
        return ListVersion.model_validate(client.post(f"/v1/lists/{name}/removal"))


def versions_in_use(stack: str | None) -> Sequence[ListVersion]:
    if stack is None:
        return list_versions(_store(), lists_in_use(_store(), load_settings().lists))
    with _connect(stack) as client:
        return list(map(ListVersion.model_validate, client.get("/v1/lists")))


def _read(file: Path, encoding: str | None, copy_only: Sequence[str]) -> list[Entry]:
    content = unpacked(read_file(file, MAX_FILE_BYTES))
    if is_json(content):
        return ftm.read_entities(content)
    if ftm.is_simple_csv(content):
        return ftm.read_simple_csv(content)
    entries, warnings = read_entries(GivenFile(file, content, encoding, copy_only=copy_only))
    for warning in warnings:
        warn(warning)
    return entries


def _store() -> FolderStore:
    return FolderStore(home() / "lists")


def _connect(stack: str) -> AbstractContextManager["Client"]:
    # Imported here, since the local lists need no API.
    from kyb_cli.connection import connect

    return connect(stack)
