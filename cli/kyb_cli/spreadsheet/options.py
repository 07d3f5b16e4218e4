"""The option that every command with a spreadsheet takes."""

from typing import Annotated

import typer

Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="A CSV's encoding, such as cp1250. Default: detected.")
]
