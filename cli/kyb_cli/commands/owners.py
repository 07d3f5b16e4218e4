"""`kyb owners`: the ownership tests on a BODS file. It starts no stack."""

from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json

MAX_FILE_BYTES = 50_000_000


def owners(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="BODS 0.4 statements: JSON or JSON Lines.")],
    subject: Annotated[str, typer.Option(metavar="ID", help="The recordId of the company to test.")],
    listed: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", help="The recordId of a party to treat as frozen in every regime. Repeatable."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the beneficial owners in a BODS file, and whether sanctions reach the company through them."""
    from kyb.ownership.bods_import import analyse_bods
    from kyb.settings import load_settings
    from kyb_cli.files import read_file
    from kyb_cli.output import print_view
    from kyb_cli.views.ownership import ownership_view

    content = read_file(file, MAX_FILE_BYTES)
    ownership = analyse_bods(content, subject, listed or (), load_settings().owner_threshold_pct)
    print_view(ownership, as_json, ownership_view)
