"""A finished run as a file. Each maker is imported when it is wanted, to keep the API's cold start short."""

import hashlib
import json

from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.logs import Calls
from kyb.domain.review import Export, ExportFormat
from kyb.domain.run import Result
from kyb.storage import blobs, timeline
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import EXPORT, GUARD_REJECTION, PROVIDER_CALL, TOOL_CALL
from kyb.storage.review import stored_review


def export_run(actor: Actor, run_id: str, format: ExportFormat) -> tuple[Export, str]:
    """Records the file's digest beside the run. Returns that record, and the file's short-lived address."""
    actor.require("viewer")
    finished = finished_run(run_id)
    makers = {"html": (_dossier, "html"), "bods": (_bods, "json"), "bundle": (_bundle, "zip")}
    make, extension = makers[format]
    content = make(finished.result)
    key = blobs.store(run_id, content, extension)
    export = Export(**finished.signature(actor), format=format, digest=hashlib.sha256(content).hexdigest())
    CaseFile(run_id).append(EXPORT, export)
    return export, blobs.link(key)


def _dossier(result: Result) -> bytes:
    from kyb.dossier import render_dossier

    case = CaseFile(result.run_id)
    calls = Calls(
        provider_calls=tuple(sorted(case.all(PROVIDER_CALL), key=lambda call: call.called_at)),
        tool_calls=tuple(case.all(TOOL_CALL)),
        guard_rejections=tuple(case.all(GUARD_REJECTION)),
    )
    review = stored_review(result.run_id)
    return render_dossier(result, review, calls, timeline.load(str(review.customer_id))).encode()


def _bods(result: Result) -> bytes:
    from kyb.ownership.bods_export import to_bods

    return json.dumps(to_bods(result), ensure_ascii=False, indent=2).encode()


def _bundle(result: Result) -> bytes:
    from kyb.audit.bundle import build_bundle

    return build_bundle(CaseFile(result.run_id))
