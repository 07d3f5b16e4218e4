"""`kyb batch`: a run for each row of a spreadsheet."""

from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Demo, Encoding, Json, Stack


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


def batch(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV or XLSX with the columns name and country.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where the results go, as .csv or .xlsx.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only report row errors and the calls that it would spend.")
    ] = False,
    country: Annotated[str | None, typer.Option(metavar="CC", help="For rows that give none.")] = None,
    profile: Annotated[
        str | None, typer.Option(help="onboarding (the default), case-analyst or ownership-analyst.")
    ] = None,
    max_age: Annotated[
        int,
        typer.Option(metavar="HOURS", min=0, max=720, help="Reuse verdicts up to this old; 0 redoes all."),
    ] = 24,
    parallel: Annotated[int, typer.Option(metavar="N", min=1, max=32, help="Runs at a time.")] = 4,
    encoding: Encoding = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="How to read a birth date like 04/05/1970.")
    ] = None,
    demo: Demo = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Research every company in a spreadsheet. The same command resumes after an interruption."""
    from kyb.batch.sheet import read_sheet
    from kyb.domain.errors import BadInput
    from kyb.settings import load_settings
    from kyb_cli.batch_job import carry_out, prepare
    from kyb_cli.connection import connect_to_start
    from kyb_cli.files import check_destination, spreadsheet_at
    from kyb_cli.output import console, error_console, print_json, warn
    from kyb_cli.views.batch import dry_run_view, outcome_view, plan_view

    if out is None and not dry_run:
        raise BadInput("Give --out FILE for the results, or --dry-run.")
    given = {"country": country, "profile": profile}
    source = spreadsheet_at(file, encoding, date_order)
    sheet = read_sheet(source, {field: value for field, value in given.items() if value is not None})
    if out:
        check_destination(out, file)
    for warning in sheet.warnings:
        warn(warning)
    with connect_to_start(stack, demo=demo, starts_runs=not dry_run) as client:
        local = load_settings() if stack is None else None
        plan, summary = prepare(client, sheet, timedelta(hours=max_age), local)
        if out and not dry_run:
            error_console.print(plan_view(summary))
            summary = summary.model_copy(update=carry_out(client, sheet, plan, out, parallel))
    if as_json:
        print_json(summary)
    else:
        console.print(dry_run_view(summary) if dry_run else outcome_view(summary))
