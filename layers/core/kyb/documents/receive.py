"""What the function that reads documents does: with code when one is attached, and then with a model."""

import hashlib
import re
import time
from collections.abc import Sequence

from kyb.documents import stored
from kyb.documents.candidates import worth_watching
from kyb.documents.files import File, read_file
from kyb.documents.holders import read_holders
from kyb.documents.model_reading import needs_a_model, read_with_model
from kyb.documents.names import is_caseless
from kyb.documents.screening import OutOfTime, hits_on, not_compared
from kyb.domain.customer.attachment import TEXT, Attachment, NewDocument, Screened
from kyb.domain.customer.reading import MAX_WATCHED_EACH, Holder, Named, Reading, Received
from kyb.domain.errors import Conflict
from kyb.domain.run.screening import ListVersion
from kyb.model.budget import ask_within_day, count_tokens
from kyb.model.conversation import Conversation
from kyb.model.endpoint import NoReply
from kyb.model.turn import Turn, model_failure
from kyb.screening.index import Index
from kyb.screening.library import open_list
from kyb.screening.pointers import lists_in_use
from kyb.settings import load_settings
from kyb.storage import attachments, timeline
from kyb.storage.keys import read_key
from kyb.storage.lists import BucketStore
from kyb.storage.policies import current_policy

_Opened = dict[str, tuple[ListVersion, Index | None]]

# The API waits for 27 seconds.
TIME_S = 22
_MOSTLY_UNMARKED = 0.2
# RTF, a saved e-mail, markup and JSON are text in which a reader sees other words than a search does.
_ENCODED = re.compile(
    r"^\{\\rtf|Content-Transfer-Encoding: ?(?:base64|quoted)|=\?[\w-]+\?[bq]\?|</\w+>|\\u[0-9a-f]{4}",
    re.IGNORECASE,
)


def receive(customer_id: str, company: str, sent: NewDocument, sha256: str) -> Received:
    """Reads an upload, stores it with what was read, and screens the names in it."""
    deadline = time.monotonic() + TIME_S
    content = attachments.uploaded(customer_id, sent.upload_id)
    if hashlib.sha256(content).hexdigest() != sha256:
        raise Conflict("The file changed while it was being attached. Send it again.")
    file = read_file(sent.name, content)
    holders = read_holders(file.lines, company)
    contents = stored.Contents(file.lines, Reading(holders=tuple(holders)), sent.name)
    attachments.store(customer_id, sha256, content)
    stored.store(customer_id, sha256, contents)
    opened = _open_lists()
    screening, listed = _screen(contents.names, opened, deadline)
    names = tuple(dict.fromkeys((*listed, *worth_watching(contents.names, file.lines))))
    return Received(
        media_type=file.media_type,
        legibility=file.legibility,
        screening=_as_far_as_read(file, holders, screening),
        names=names[:MAX_WATCHED_EACH],
        unwatched_names=len(names[MAX_WATCHED_EACH:]),
        lists={name: index.version for name, (_, index) in opened.items() if index},
        needs_check=bool(listed) or (screening != "full" and bool(file.lines and load_settings().lists)),
        wants_model=current_policy().documents.model and bool(file.pictured_pages or needs_a_model(holders)),
    )


def show_to_model(customer_id: str, company: str, document: Attachment) -> tuple[set[str], bool]:
    """The names that the model has read, and whether one may be a listed party's."""
    settings, before = load_settings(), stored.load(customer_id, document, company)
    if not current_policy().documents.model:
        return set(), False

    def is_erased() -> bool:
        """A model takes its time, and nothing may be written after an erasure."""
        return timeline.load(customer_id).status == "erased"

    def ask(conversation: Conversation) -> Turn:
        has_key = settings.model_key and read_key(settings.model_key)
        if not settings.has_model([str(settings.model_key)] if has_key else []):
            return Turn(failure=model_failure("No model is set up."))
        try:
            turn = ask_within_day(conversation, settings)
        except NoReply as why:
            turn = why.as_turn()
        if not is_erased():
            attachments.store_part(
                customer_id, document.sha256, "model.json", turn.model_dump_json().encode()
            )
        count_tokens(turn)
        return turn

    after = before
    if before.reading.model_note is None:
        content = attachments.read(customer_id, document)
        read = read_with_model(read_file(document.name, content), content, company, ask)
        if is_erased():
            return set(), False
        for page, jpeg in read.pictures:
            attachments.store_part(customer_id, document.sha256, f"{page}.jpg.base64", jpeg.encode())
        holders = tuple(read.beside(before.reading.holders))
        after = stored.Contents(
            before.lines, Reading(holders=holders, seen=tuple(read.seen), model_note=read.note)
        )
        stored.store(customer_id, document.sha256, after)
    by_model = {each.name for each in after.reading.seen}
    by_model |= {holder.name for holder in after.reading.holders if holder.read_by == "model"}
    read_names = [it for it in after.names if it.name in by_model]
    screening, listed = _screen(read_names, _open_lists(), time.monotonic() + TIME_S)
    return by_model, bool(listed) or screening == "pending"


def _open_lists() -> _Opened:
    store = BucketStore()
    return {name: open_list(store, name) for name in lists_in_use(store, load_settings().lists)}


def _screen(names: Sequence[Named], opened: _Opened, deadline: float) -> tuple[Screened, list[str]]:
    """How far it got, and the names that have hits."""
    listed: list[str] = []
    try:
        for name, (_, index) in opened.items():
            listed += (named.name for named, _ in hits_on(names, name, index, deadline)) if index else ()
    except OutOfTime:
        return "pending", listed
    are_current = all(version.status == "current" for version, _ in opened.values())
    return "full" if opened and are_current else "no_lists", listed


def _as_far_as_read(file: File, holders: Sequence[Holder], screening: Screened) -> Screened:
    if not file.lines:
        return "none"
    words = file.text.split()
    is_unmarked = sum(len(word) for word in words if is_caseless(word)) > _MOSTLY_UNMARKED * len(file.text)
    is_encoded = file.media_type == TEXT and _ENCODED.search(file.text)
    is_whole = file.legibility == "text" and not (is_unmarked or is_encoded or not_compared(holders))
    return screening if is_whole else "partial"
