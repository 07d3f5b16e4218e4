"""Arguments and flags that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Stack = Annotated[
    str | None, typer.Option("--stack", metavar="NAME", help="Act on this deployed stack, not the local one.")
]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, as `kyb runs` lists it.")]
Demo = Annotated[bool, typer.Option("--demo", help="Look in the world of `kyb demo`.")]
