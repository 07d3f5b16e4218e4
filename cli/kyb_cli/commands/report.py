"""`kyb report`: the management figures."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import DAY_FORMATS, Json, Stack

if TYPE_CHECKING:
    from kyb.domain.book.overview import Overview

_SUFFIXES = (".html", ".htm", ".xlsx")


def report(
    first_day: Annotated[
        datetime | None,
        typer.Option("--from", metavar="DATE", formats=DAY_FORMATS, help="The period's first day, in UTC."),
    ] = None,
    last_day: Annotated[
        datetime | None,
        typer.Option("--to", metavar="DATE", formats=DAY_FORMATS, help="Its last day. Default: today."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a .html or an .xlsx file.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Count the demo's invented customers instead.")
    ] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Count the customers and open cases, and what happened in a period: by default, all time."""
    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json, warn
    from kyb_cli.views.overview import overview_view

    if out and out.suffix.lower() not in _SUFFIXES:
        raise BadInput("--out: the file's name must end in .html or .xlsx.")
    if out and not out.parent.is_dir():
        raise BadInput(f"--out: there is no folder {out.parent}.")
    with connect(stack) as client:
        overview = client.overview(
            first_day and first_day.date(), last_day and last_day.date(), "only" if demo else "hide"
        )
        if not (demo or overview.customers.total) and any(client.customers(demo="only", limit=1)):
            warn("There are only the demo's invented customers, which --demo counts.")
    if out:
        out.write_bytes(_as_file(overview, out.suffix.lower()))
    if as_json:
        print_json(overview)
    elif out:
        console.print(plain(f"Wrote {out}"), soft_wrap=True)
    else:
        console.print(overview_view(overview))


def _as_file(overview: "Overview", suffix: str) -> bytes:
    from kyb.dossier.overview import render_report
    from kyb_console.workbook import report_workbook

    return report_workbook(overview) if suffix == ".xlsx" else render_report(overview).encode()
