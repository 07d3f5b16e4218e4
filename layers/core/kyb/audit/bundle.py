"""Makes the audit bundle of a finished run, or of a customer."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from pydantic_core import to_json

from kyb.audit import layout
from kyb.audit.archive import MAX_BYTES, MAX_MEMBERS, pack, sha256
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.errors import Conflict, TooLarge
from kyb.domain.run.logs import ProviderCall
from kyb.research import transcript
from kyb.storage import attachments, investigations
from kyb.storage.documents import BOUND_RUN, GUARD_REJECTION, PROVIDER_CALL, RESULT, RUN, SETUP, TOOL_CALL
from kyb.storage.folder import Folder
from kyb.storage.review import stored_review

# With the zip file's own directory, for as many members as a bundle may have.
_MANIFEST_BYTES = 10_000_000

Member = tuple[str, bytes]


def write_bundle(folder: Folder, file: IO[bytes]) -> None:
    """Exports are left out, so the bundle changes only when an act is added."""
    pack(_with_manifest(_run_members(folder), format=layout.FORMAT, run_id=folder.run_id), file)


def write_customer_bundle(customer: CustomerRecord, file: IO[bytes]) -> None:
    """Each run's members lie in a folder. Only one run or document is in memory at a time."""
    members = _within_limits(_customer_members(customer))
    about = {"run_id": customer.latest_run_id, "customer_id": customer.customer_id}
    pack(_with_manifest(members, format=layout.CUSTOMER_FORMAT, **about), file)


def _within_limits(members: Iterable[Member]) -> Iterator[Member]:
    """A file that `kyb verify` would refuse as too large is not made."""
    room = MAX_BYTES - _MANIFEST_BYTES
    for count, (name, content) in enumerate(members, start=1):
        room -= len(content)
        if room < 0 or count >= MAX_MEMBERS:
            raise TooLarge(
                f"A bundle holds at most {MAX_BYTES:,} bytes in {MAX_MEMBERS:,} files, and this customer has "
                "more. Export its runs one by one, and download its documents."
            )
        yield name, content


def _customer_members(customer: CustomerRecord) -> Iterator[Member]:
    yield layout.CUSTOMER, _json(customer)
    for document in customer.documents:
        name = layout.document_folder(document.document_id) + document.file_name
        yield name, attachments.read(customer.customer_id, document)
        if document.screening:
            reading = attachments.read_part(customer.customer_id, document.sha256, "reading.json")
            yield f"readings/{document.document_id}.json", reading
    for run_id in customer.run_ids:
        for name, content in _run_members(Folder(run_id)):
            yield layout.run_folder(run_id) + name, content
    for investigation_id in sorted({it for _, it in investigations.listed(customer.customer_id)}):
        for name, content in _investigation_members(Folder(investigation_id)):
            yield f"{layout.INVESTIGATIONS}{investigation_id}/{name}", content


def _investigation_members(folder: Folder) -> Iterator[Member]:
    """One that is still running is left out."""
    if written := folder.verbatim(investigations.INVESTIGATION):
        yield layout.INVESTIGATION, written
        if record := transcript.load(folder):
            yield layout.SOURCES, _json(record.fetched)
            yield from _logs(folder)


def _with_manifest(members: Iterable[Member], **about: Any) -> Iterator[Member]:
    hashes = {}
    for name, content in members:
        hashes[name] = sha256(content)
        yield name, content
    yield layout.MANIFEST, _json(layout.Manifest(**about, sha256=hashes).model_dump(exclude_none=True))


def _run_members(folder: Folder) -> Iterator[Member]:
    result = folder.verbatim(RESULT)
    if result is None:
        raise Conflict(f"Run {folder.run_id} has not ended yet.")
    review = stored_review(folder.run_id)
    documents = {
        **layout.extracts(json.loads(result)),
        layout.RUN: layout.RunRecord(
            run=folder.get(BOUND_RUN) or folder.require(RUN), setup=folder.get(SETUP)
        ),
        layout.REVIEW: layout.ReviewRecord.model_validate(dict(review)),
    }
    # The result goes in as it was stored, since decisions are bound to the hash of those very bytes.
    yield layout.RESULT, result
    yield from ((name, _json(value)) for name, value in documents.items())
    yield from _logs(folder)


def _logs(folder: Folder) -> Iterator[Member]:
    yield layout.TRANSCRIPT, _json(transcript.export(folder))
    yield layout.TOOL_CALLS, _json(folder.all(TOOL_CALL))
    yield layout.GUARD_REJECTIONS, _json(folder.all(GUARD_REJECTION))
    yield from _replies_and_calls(folder.all(PROVIDER_CALL))


def _replies_and_calls(calls: Iterable[ProviderCall]) -> Iterator[Member]:
    rows = []
    for number, call in enumerate(sorted(calls, key=lambda call: call.called_at), start=1):
        member, body = f"replies/{number:04}-{call.source}-{call.operation}.txt", call.response.encode()
        yield member, body
        reply = layout.StoredReply(member=member, sha256=sha256(body))
        rows.append(call.model_dump(exclude={"response"}) | {"reply": reply})
    yield layout.PROVIDER_CALLS, _json(rows)


def _json(value: object) -> bytes:
    return to_json(value, indent=2) + b"\n"
