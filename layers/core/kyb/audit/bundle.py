"""Makes the audit bundle of a finished run, or of a customer."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import to_json

from kyb.audit import layout
from kyb.audit.archive import MAX_BYTES, MAX_MEMBERS, pack, sha256
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict, TooLarge
from kyb.domain.run.logs import ProviderCall
from kyb.research import transcript
from kyb.storage import attachments
from kyb.storage.documents import BOUND_RUN, GUARD_REJECTION, PROVIDER_CALL, RESULT, RUN, SETUP, TOOL_CALL
from kyb.storage.folder import Folder
from kyb.storage.review import stored_review

# With the zip file's own directory, for as many members as a bundle may have.
_MANIFEST_BYTES = 10_000_000


def build_bundle(folder: Folder) -> bytes:
    """Exports are left out, so the bundle changes only when an act is added."""
    return _sealed(_run_members(folder), format=layout.FORMAT, run_id=folder.run_id)


def build_customer_bundle(customer: Customer) -> bytes:
    """Each run's members lie in a folder. A file that `kyb verify` would refuse as too large is not made."""
    members = {layout.CUSTOMER: _json(customer)}
    room = MAX_BYTES - len(members[layout.CUSTOMER]) - _MANIFEST_BYTES
    for name, content in _customer_members(customer):
        members[name] = content
        room -= len(content)
        if room < 0 or len(members) >= MAX_MEMBERS:
            raise TooLarge(
                f"A bundle holds at most {MAX_BYTES:,} bytes in {MAX_MEMBERS:,} files, and this customer has "
                "more. Export its runs one by one, and download its documents."
            )
    latest = customer.latest_run_id
    return _sealed(members, format=layout.CUSTOMER_FORMAT, run_id=latest, customer_id=customer.customer_id)


def _customer_members(customer: Customer) -> Iterator[tuple[str, bytes]]:
    for document in customer.documents:
        name = layout.document_folder(document.document_id) + document.file_name
        yield name, attachments.read(customer.customer_id, document)
    for run_id in customer.run_ids:
        for name, content in _run_members(Folder(run_id)).items():
            yield layout.run_folder(run_id) + name, content


def _sealed(members: dict[str, bytes], **about: Any) -> bytes:
    manifest = layout.Manifest(**about, sha256={name: sha256(content) for name, content in members.items()})
    return pack({layout.MANIFEST: _json(manifest.model_dump(exclude_none=True)), **members})


def _run_members(folder: Folder) -> dict[str, bytes]:
    result = folder.verbatim(RESULT)
    if result is None:
        raise Conflict(f"Run {folder.run_id} has not ended yet.")
    review = stored_review(folder.run_id)
    calls, replies = _replies_apart(folder.all(PROVIDER_CALL))
    documents = {
        **layout.extracts(json.loads(result)),
        layout.RUN: layout.RunRecord(
            run=folder.get(BOUND_RUN) or folder.require(RUN), setup=folder.get(SETUP)
        ),
        layout.REVIEW: layout.ReviewRecord.model_validate(dict(review)),
        layout.TRANSCRIPT: transcript.export(folder),
        layout.TOOL_CALLS: folder.all(TOOL_CALL),
        layout.GUARD_REJECTIONS: folder.all(GUARD_REJECTION),
        layout.PROVIDER_CALLS: calls,
    }
    # The result goes in as it was stored, since decisions are bound to the hash of those very bytes.
    return {layout.RESULT: result} | {name: _json(value) for name, value in documents.items()} | replies


def _replies_apart(calls: Iterable[ProviderCall]) -> tuple[list[dict[str, object]], dict[str, bytes]]:
    rows, replies = [], {}
    for number, call in enumerate(sorted(calls, key=lambda call: call.called_at), start=1):
        member = f"replies/{number:04}-{call.source}-{call.operation}.txt"
        replies[member] = call.response.encode()
        reply = layout.StoredReply(member=member, sha256=sha256(replies[member]))
        rows.append(call.model_dump(exclude={"response"}) | {"reply": reply})
    return rows, replies


def _json(value: object) -> bytes:
    return to_json(value, indent=2) + b"\n"
