"""A finished run as a file. Each maker is imported when it is wanted, to keep the API's cold start short."""

import hashlib
import json

from kyb.api.review import finished
from kyb.api.routing import Call
from kyb.api.schemas import Download
from kyb.domain.logs import Calls
from kyb.domain.review import Export, NewExport
from kyb.domain.run import Result
from kyb.storage import blobs
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import EXPORT, GUARD_REJECTION, PROVIDER_CALL, TOOL_CALL
from kyb.storage.review import stored_review


def add_export(call: Call) -> Download:
    """Makes a dossier, a BODS 0.4 file or an audit bundle, and records its digest beside the run."""
    format = call.parsed_body(NewExport).format
    result, signature = finished(call)
    make, extension = {"html": (_dossier, "html"), "bods": (_bods, "json"), "bundle": (_bundle, "zip")}[
        format
    ]
    content = make(result)
    key = blobs.store(call.run_id, content, extension)
    export = Export(**signature, format=format, digest=hashlib.sha256(content).hexdigest())
    CaseFile(call.run_id).append(EXPORT, export)
    return Download(**dict(export), url=blobs.link(key))


def _dossier(result: Result) -> bytes:
    from kyb.dossier import render_dossier

    case = CaseFile(result.run_id)
    calls = Calls(
        provider_calls=tuple(sorted(case.all(PROVIDER_CALL), key=lambda call: call.called_at)),
        tool_calls=tuple(case.all(TOOL_CALL)),
        guard_rejections=tuple(case.all(GUARD_REJECTION)),
    )
    return render_dossier(result, stored_review(result.run_id), calls).encode()


def _bods(result: Result) -> bytes:
    from kyb.ownership.bods_export import to_bods

    return json.dumps(to_bods(result), ensure_ascii=False, indent=2).encode()


def _bundle(result: Result) -> bytes:
    from kyb.audit.bundle import build_bundle

    return build_bundle(CaseFile(result.run_id))
