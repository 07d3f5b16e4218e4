"""`kyb verify`: checks an audit bundle, offline and with no stack."""

import re
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json


def verify(
    bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="From `kyb export --format bundle`.")],
    digest: Annotated[
        str | None, typer.Option(metavar="SHA256", help="The digest recorded at the export, to compare.")
    ] = None,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Also list where today's code reads the replies otherwise.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check every hash and every quote in an audit bundle. Exits 1 on any mismatch."""
    from kyb.audit.archive import MAX_BYTES
    from kyb.audit.recompute import recompute as derive_again
    from kyb.audit.verify import verify_bundle
    from kyb.domain.errors import BadInput
    from kyb_cli.files import read_file
    from kyb_cli.views.verification import print_verification

    expected = None if digest is None else digest.strip().lower()
    if expected is not None and not re.fullmatch(r"[0-9a-f]{64}", expected):
        raise BadInput("--digest: a SHA-256 has 64 hexadecimal digits.")
    found = verify_bundle(read_file(bundle, MAX_BYTES), expected)
    # What has been tampered with is no ground to derive anything from.
    intact = None if found.mismatches else found.contents
    print_verification(found, derive_again(intact) if recompute and intact else None, as_json)
    if found.mismatches:
        raise typer.Exit(1)
