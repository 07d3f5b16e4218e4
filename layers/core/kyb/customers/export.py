"""A run or a customer as a file. Each maker is imported late, to keep the API's cold start short."""

import json
from tempfile import TemporaryFile
from typing import IO

from kyb.customers import show
from kyb.customers.acts import signed
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.export import CustomerDownload, CustomerExport, CustomerFormat, Sample
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Export, ExportFormat
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.logs import Calls
from kyb.domain.run.result import Result
from kyb.storage import blobs, timeline
from kyb.storage.documents import GUARD_REJECTION, PROVIDER_CALL, TOOL_CALL
from kyb.storage.folder import Document, Folder
from kyb.storage.review import stored_review
from kyb.storage.review_documents import EXPORT

CUSTOMER_EXPORT = Document("customer-export", CustomerExport)
"""In the customer's file."""


def export_run(actor: Actor, run_id: str, format: ExportFormat) -> tuple[Export, str]:
    """Records the file's digest beside the run. Returns that record, and the file's short-lived address."""
    actor.require("viewer")
    finished = finished_run(run_id)
    makers = {"html": (_dossier, "html"), "bods": (_bods, "json"), "bundle": (_bundle, "zip")}
    make, extension = makers[format]
    with TemporaryFile() as file:
        make(finished.result, file)
        key, digest = _store(run_id, file, extension)
    export = Export(**finished.signature(actor), format=format, digest=digest)
    Folder(run_id).append(EXPORT, export)
    return export, blobs.link(key)


def export_customer(
    actor: Actor, customer: Customer, format: CustomerFormat, sample: Sample | None = None
) -> CustomerDownload:
    """Records the file's digest in the customer's file, from where an erasure takes it to the tombstone."""
    actor.require("viewer")
    if customer.status == "erased":
        raise Conflict("This customer has been erased; `kyb customers show` gives its tombstone.")
    make, extension = (_customer_dossier, "html") if format == "html" else (_customer_bundle, "zip")
    with TemporaryFile() as file:
        make(show.whole(customer), file)
        # An act that came meanwhile would be in a run's folder, and missing from the timeline.
        if timeline.load(customer.customer_id).last_entry != customer.last_entry:
            raise Conflict("This customer changed while it was being exported; export it again.")
        key, digest = _store(customer.customer_id, file, extension)
    export = CustomerExport(
        **signed(actor),
        customer_id=customer.customer_id,
        last_entry=customer.last_entry,
        format=format,
        digest=digest,
        sample=sample,
    )
    Folder(customer.customer_id).append(CUSTOMER_EXPORT, export)
    return CustomerDownload(**dict(export), url=blobs.link(key))


def _store(owner_id: str, file: IO[bytes], extension: str) -> tuple[str, str]:
    """Gives its key and its digest."""
    from kyb.audit.archive import file_sha256

    digest = file_sha256(file)
    file.seek(0)
    return blobs.store_hashed(owner_id, file, digest, extension), digest


def _customer_dossier(customer: CustomerRecord, file: IO[bytes]) -> None:
    from kyb.dossier.customer import render_customer_dossier

    runs = [finished_run(run_id) for run_id in customer.run_ids]
    file.write(render_customer_dossier(customer, [(run.result, run.result_hash) for run in runs]).encode())


def _customer_bundle(customer: CustomerRecord, file: IO[bytes]) -> None:
    from kyb.audit.bundle import write_customer_bundle

    write_customer_bundle(customer, file)


def _dossier(result: Result, file: IO[bytes]) -> None:
    from kyb.dossier.run import render_dossier

    folder = Folder(result.run_id)
    calls = Calls(
        provider_calls=tuple(sorted(folder.all(PROVIDER_CALL), key=lambda call: call.called_at)),
        tool_calls=tuple(folder.all(TOOL_CALL)),
        guard_rejections=tuple(folder.all(GUARD_REJECTION)),
    )
    review = stored_review(result.run_id)
    file.write(
        render_dossier(result, review, calls, show.whole(timeline.load(str(review.customer_id)))).encode()
    )


def _bods(result: Result, file: IO[bytes]) -> None:
    from kyb.ownership.bods_export import to_bods

    file.write(json.dumps(to_bods(result), ensure_ascii=False, indent=2).encode())


def _bundle(result: Result, file: IO[bytes]) -> None:
    from kyb.audit.bundle import write_bundle

    write_bundle(Folder(result.run_id), file)
