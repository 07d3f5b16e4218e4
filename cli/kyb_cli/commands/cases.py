"""`kyb cases`: the queue."""

from datetime import datetime
from itertools import islice
from typing import Annotated, Literal

import typer

from kyb_cli.commands.customers import world
from kyb_cli.options import DAY_FORMATS, DemoOnly, Json, Limit, Search, Stack

_Day = datetime | None


def cases(
    every_state: Annotated[bool, typer.Option("--all", help="Closed cases too.")] = False,
    state: Annotated[Literal["open", "waiting", "escalated", "closed"] | None, typer.Option()] = None,
    risk: Annotated[Literal["low", "unknown", "medium", "high", "critical"] | None, typer.Option()] = None,
    country: Annotated[str | None, typer.Option(metavar="CC")] = None,
    cause: Annotated[
        Literal[
            "request",
            "list_change",
            "recheck",
            "periodic_review",
            "policy_change",
            "answer",
            "document",
            "import",
        ]
        | None,
        typer.Option(help="Why the run that opened it was started."),
    ] = None,
    assignee: Annotated[str | None, typer.Option(metavar="WHO", help="A name, `me` or `none`.")] = None,
    opened_from: Annotated[
        _Day, typer.Option("--from", metavar="DATE", formats=DAY_FORMATS, help="Opened on or after.")
    ] = None,
    opened_to: Annotated[
        _Day, typer.Option("--to", metavar="DATE", formats=DAY_FORMATS, help="Opened on or before.")
    ] = None,
    search: Search = None,
    limit: Limit = None,
    demo: DemoOnly = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """List the open cases: escalated ones first, then the worst."""
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.customers import cases_view

    with connect(stack) as client:
        found = client.cases(
            state=state or ("all" if every_state else None),
            risk=risk,
            country=country,
            cause=cause,
            assignee=assignee,
            opened_from=opened_from and opened_from.date().isoformat(),
            opened_to=opened_to and opened_to.date().isoformat(),
            search=search,
            demo=world(client, demo),
        )
        rows = list(islice(found, limit))
    print_view(rows, as_json, cases_view, if_empty="No case was found.")
