"""Checks a bundle against itself and a tombstone. It holds one run or document in memory at a time."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO

from kyb.audit import layout
from kyb.audit.archive import WHOLE_FILE, Mismatch, file_sha256, resembles_bundle, unpack
from kyb.audit.verify_customer import verify_customer
from kyb.audit.verify_run import (
    REPLY_DIFFERS,
    UNREADABLE,
    CheckedRun,
    Unreadable,
    parse,
    verify_run,
)
from kyb.domain.customer.acts.erasure import Erased
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.errors import BadInput, KybError


@dataclass(frozen=True)
class BundleCheck:
    digest: str
    members: int
    mismatches: list[Mismatch]
    runs: list[CheckedRun]
    """Those whose members can all be read."""
    customer: CustomerRecord | None = None
    """None in a single run's bundle."""


def verify_bundle(bundle: IO[bytes] | bytes, expected_digest: str | None = None) -> BundleCheck:
    file = io.BytesIO(bundle) if isinstance(bundle, bytes) else bundle
    if not resembles_bundle(file):
        raise BadInput("This is no audit bundle: it is not a zip file.")
    members, found, mismatches = unpack(file)
    digest = file_sha256(file)
    if expected_digest not in (None, digest):
        mismatches.append(Mismatch(member=WHOLE_FILE, problem=f"does not have the digest {expected_digest}"))
    customer = None
    runs: list[CheckedRun] = []
    try:
        manifest = parse(members, layout.MANIFEST, layout.Manifest.model_validate_json)
        if manifest.format > layout.CUSTOMER_FORMAT and not mismatches:
            raise KybError("This bundle was made by a newer release of kyb; upgrade to verify it.")
        mismatches += _against_manifest(found, manifest)
        if manifest.customer_id:
            customer, runs, within = verify_customer(members, manifest)
        else:
            contents, within = verify_run(members, manifest.run_id)
            runs = [CheckedRun.of(contents, members)] if contents else []
    except Unreadable as error:
        within = [Mismatch(member=str(error), problem=UNREADABLE)]
    # These two say nothing new of a member that the manifest has named already.
    named = {mismatch.member for mismatch in mismatches}
    mismatches += (
        inner
        for inner in within
        if inner.member not in named or inner.problem not in (UNREADABLE, REPLY_DIFFERS)
    )
    return BundleCheck(digest, len(found), mismatches, runs, customer)


def tombstone_for(found: BundleCheck, erased: CustomerRecord) -> Erased | None:
    """The one that recorded this very file, and each result in it."""
    results = {run.run_id: run.result_hash for run in found.runs}
    for entry in erased.timeline:
        if (
            isinstance(entry, Erased)
            and found.digest in entry.exports
            and results.items() <= entry.results.items()
        ):
            return entry
    return None


def _against_manifest(found: Mapping[str, str | None], manifest: layout.Manifest) -> Iterator[Mismatch]:
    for name in sorted({*found, *manifest.sha256} - {layout.MANIFEST}):
        if name not in found:
            yield Mismatch(member=name, problem="is in the manifest, and missing from the bundle")
        elif name not in manifest.sha256:
            yield Mismatch(member=name, problem="is not in the manifest")
        elif found[name] is None:
            yield Mismatch(member=name, problem="is damaged and cannot be unpacked")
        elif found[name] != manifest.sha256[name]:
            yield Mismatch(member=name, problem="differs from its hash in the manifest")
