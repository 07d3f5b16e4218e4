"""`kyb export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from kyb_cli.options import Json, RunId, Stack


def export(
    run_id: RunId,
    format: Annotated[
        Literal["html", "bods", "bundle"],
        typer.Option(case_sensitive=False, help="A dossier, ownership as BODS 0.4, or an audit bundle."),
    ] = "html",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Default: named after the run.")
    ] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Write a run to a file. The file's digest is recorded beside the run."""
    from kyb.api.client import EXPORT_SUFFIXES
    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json

    if out and not out.parent.is_dir():
        raise BadInput(f"--out: there is no folder {out.parent}.")
    with connect(stack) as client:
        made, content = client.export(run_id, format)
    file = out or Path(made.run_id + EXPORT_SUFFIXES[format])
    file.write_bytes(content)
    if as_json:
        print_json({**made.model_dump(), "file": file})
    else:
        console.print(plain(f"Wrote {file}"), plain(f"SHA-256 {made.digest}"), sep="\n", soft_wrap=True)
