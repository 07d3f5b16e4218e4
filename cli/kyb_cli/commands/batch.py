"""`kyb batch` and `kyb import`: a run for each row of a spreadsheet."""

from datetime import timedelta
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import CopyOnly, Demo, Encoding, Json, Stack


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Where the results go, as .csv or .xlsx.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only report row errors and the calls that it would spend.")
]
Country = Annotated[str | None, typer.Option(metavar="CC", help="For rows that give none.")]
Parallel = Annotated[int, typer.Option(metavar="N", min=1, max=32, help="Runs at a time.")]
Order = Annotated[
    DateOrder | None, typer.Option(case_sensitive=False, help="How to read a date like 04/05/1970.")
]


def batch(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV or XLSX with the columns name and country.")
    ],
    out: Out = None,
    dry_run: DryRun = False,
    country: Country = None,
    profile: Annotated[
        str | None, typer.Option(help="onboarding (the default), case-analyst or ownership-analyst.")
    ] = None,
    max_age: Annotated[
        int,
        typer.Option(metavar="HOURS", min=0, max=720, help="Reuse verdicts up to this old; 0 redoes all."),
    ] = 24,
    parallel: Parallel = 4,
    encoding: Encoding = None,
    date_order: Order = None,
    copy_only: CopyOnly = None,
    demo: Demo = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Research every company in a spreadsheet. The same command resumes after an interruption."""
    from kyb.batch.sheet import read_sheet
    from kyb.domain.errors import BadInput
    from kyb.settings import load_settings
    from kyb_cli.batch_job import run_batch
    from kyb_cli.connection import connect_to_start
    from kyb_cli.files import check_destination, spreadsheet_at
    from kyb_cli.output import print_view, warn
    from kyb_cli.views.batch import dry_run_view, outcome_view

    if out is None and not dry_run:
        raise BadInput("Give --out FILE for the results, or --dry-run.")
    given = {"country": country, "profile": profile}
    source = spreadsheet_at(file, encoding, date_order, copy_only)
    sheet = read_sheet(source, {field: value for field, value in given.items() if value is not None})
    if out:
        check_destination(out, file)
    for warning in sheet.warnings:
        warn(warning)
    with connect_to_start(stack, demo=demo, starts_runs=not dry_run) as client:
        summary = run_batch(
            client,
            sheet,
            None if dry_run else out,
            max_age=timedelta(hours=max_age),
            limits=load_settings().rate_limits if stack is None else {},
            parallel=parallel,
        )
    print_view(summary, as_json, dry_run_view if dry_run else outcome_view)


def import_book(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV or XLSX as for `kyb batch`, with the column Status.")
    ],
    out: Out = None,
    dry_run: DryRun = False,
    country: Country = None,
    documents: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the documents lie. Default: beside FILE.")
    ] = None,
    parallel: Parallel = 8,
    encoding: Encoding = None,
    date_order: Order = None,
    copy_only: CopyOnly = None,
    demo: Demo = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Move your existing customers in, with their approvals, ratings and review dates. It can be repeated."""
    from kyb.batch.book import read_book
    from kyb.settings import load_settings
    from kyb_cli.connection import connect_to_start
    from kyb_cli.files import check_destination, spreadsheet_at
    from kyb_cli.import_job import ImportJob
    from kyb_cli.output import print_view, warn
    from kyb_cli.views.batch import dry_run_view, import_view

    source = spreadsheet_at(file, encoding, date_order, copy_only)
    sheet = read_book(source, {} if country is None else {"country": country})
    if out:
        check_destination(out, file)
    for warning in sheet.warnings:
        warn(warning)
    with connect_to_start(stack, demo=demo, starts_runs=not dry_run) as client:
        job = ImportJob(client, sheet, documents or file.parent)
        summary = job.plan(load_settings().rate_limits if stack is None else {})
        if not dry_run:
            summary = job.carry_out(summary, out, parallel)
    print_view(summary, as_json, partial(dry_run_view, is_import=True) if dry_run else import_view)
