"""Arguments and flags that several commands share."""

from typing import Annotated

import typer

DAY_FORMATS = ["%Y-%m-%d"]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Stack = Annotated[
    str | None, typer.Option("--stack", metavar="NAME", help="Act on this deployed stack, not the local one.")
]
RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, as `kyb runs` lists it.")]
Demo = Annotated[bool, typer.Option("--demo", help="Look in the world of `kyb demo`.")]
CustomerId = Annotated[str, typer.Argument(metavar="CUSTOMER", help="A customer's id, or its reference.")]
DemoOnly = Annotated[bool, typer.Option("--demo", help="List the demo's invented customers instead.")]
Limit = Annotated[int | None, typer.Option(min=1, max=10**9, help="At most this many.")]
Search = Annotated[
    str | None, typer.Option(metavar="TEXT", help="A name or its start, a number or a reference.")
]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. The auditor will read this.")]
LastEntry = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Refuse if the timeline has an entry after this one.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="A CSV's encoding, such as cp1250. Default: detected.")
]
CopyOnly = Annotated[
    list[str] | None,
    typer.Option(metavar="HEADER", help="A column or a sheet that looks like names, and is not to be read."),
]
