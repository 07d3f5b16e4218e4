"""Makes a finished run's audit bundle."""

import json
from collections.abc import Iterable

from pydantic_core import to_json

from kyb.audit import layout
from kyb.audit.archive import pack, sha256
from kyb.domain.errors import Conflict
from kyb.domain.logs import ProviderCall
from kyb.research import transcript
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import BOUND_RUN, GUARD_REJECTION, PROVIDER_CALL, RESULT, RUN, SETUP, TOOL_CALL
from kyb.storage.review import stored_review


def build_bundle(case: CaseFile) -> bytes:
    """Exports are left out, so the bundle changes only when a decision or a clearance is added."""
    result = case.verbatim(RESULT)
    if result is None:
        raise Conflict(f"Run {case.run_id} has not ended yet.")
    review = stored_review(case.run_id)
    calls, replies = _replies_apart(case.all(PROVIDER_CALL))
    documents = {
        **layout.extracts(json.loads(result)),
        layout.RUN: layout.RunRecord(run=case.get(BOUND_RUN) or case.require(RUN), setup=case.get(SETUP)),
        layout.REVIEW: layout.ReviewRecord(decisions=review.decisions, clearances=review.clearances),
        layout.TRANSCRIPT: transcript.export(case),
        layout.TOOL_CALLS: case.all(TOOL_CALL),
        layout.GUARD_REJECTIONS: case.all(GUARD_REJECTION),
        layout.PROVIDER_CALLS: calls,
    }
    # The result goes in as it was stored, since decisions are bound to the hash of those very bytes.
    members = {layout.RESULT: result} | {name: _json(value) for name, value in documents.items()} | replies
    hashes = {name: sha256(content) for name, content in members.items()}
    manifest = layout.Manifest(format=layout.FORMAT, run_id=case.run_id, sha256=hashes)
    return pack({layout.MANIFEST: _json(manifest), **members})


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
