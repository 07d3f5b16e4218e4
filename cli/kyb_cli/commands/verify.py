"""`kyb verify`: checks an audit bundle, offline and with no stack."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import Json

if TYPE_CHECKING:
    from kyb.domain.customer.record import CustomerRecord

MAX_TOMBSTONE_BYTES = 20_000_000


def verify(
    bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="From `kyb export --format bundle`.")],
    digest: Annotated[
        str | None, typer.Option(metavar="SHA256", help="The digest recorded at the export, to compare.")
    ] = None,
    tombstone: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An erased customer, as `kyb customers show --json` prints it."),
    ] = None,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Also list where today's code reads the replies otherwise.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check every hash and every quote in an audit bundle. Exits 1 on any mismatch."""
    from kyb.audit.archive import MAX_BYTES, WHOLE_FILE, Mismatch
    from kyb.audit.recompute import recompute_all
    from kyb.audit.verify import tombstone_for, verify_bundle
    from kyb.domain.errors import BadInput
    from kyb_cli.files import open_file
    from kyb_cli.views.verification import print_verification

    expected = None if digest is None else digest.strip().lower()
    if expected is not None and not re.fullmatch(r"[0-9a-f]{64}", expected):
        raise BadInput("--digest: a SHA-256 has 64 hexadecimal digits.")
    with open_file(bundle, MAX_BYTES) as file:
        found = verify_bundle(file, expected)
        matched = None
        if tombstone:
            matched = tombstone_for(found, _erased_customer(tombstone))
            if matched is None:
                problem = "is not among the exports that the tombstone records"
                found.mismatches.append(Mismatch(member=WHOLE_FILE, problem=problem))
        # What has been tampered with is no ground to derive anything from.
        recomputed = recompute_all(found.runs) if recompute and not found.mismatches else None
        print_verification(found, matched, recomputed, as_json)
    if found.mismatches:
        raise typer.Exit(1)


def _erased_customer(file: Path) -> "CustomerRecord":
    from kyb.domain.customer.record import CustomerRecord
    from kyb.domain.errors import BadInput
    from kyb_cli.files import read_file

    try:
        # Given bytes, `json` also reads the UTF-16 that PowerShell's `>` writes.
        customer = CustomerRecord.model_validate(json.loads(read_file(file, MAX_TOMBSTONE_BYTES)))
    except (ValueError, RecursionError):
        raise BadInput(f"--tombstone: {file} is not what `kyb customers show --json` prints.") from None
    if not any(entry.kind == "erasure" for entry in customer.timeline):
        raise BadInput(f"--tombstone: the customer in {file} has not been erased.")
    return customer
