"""`kyb screen`: screens names against the local lists, with no stack."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import CopyOnly, Encoding, Json


class Kind(StrEnum):
    PERSON = "person"
    COMPANY = "company"


def screen(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A person's or a company's name.")
    ] = None,
    kind: Annotated[
        Kind | None, typer.Option(case_sensitive=False, help="Default: both, and ships and aircraft too.")
    ] = None,
    birth_date: Annotated[str | None, typer.Option(help="1970, 1970-05 or 1970-05-21.")] = None,
    number: Annotated[str | None, typer.Option(help="A company's registration number or LEI.")] = None,
    country: Annotated[str | None, typer.Option(help="Where it is registered, or a nationality.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="A CSV or XLSX with the column name, and optionally kind, birth_date, number and country.",
        ),
    ] = None,
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Measure how well varied names from the lists are found.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where the self-test's report goes: text, .html or .json."),
    ] = None,
    encoding: Encoding = None,
    copy_only: CopyOnly = None,
    as_json: Json = False,
) -> None:
    """Screen a name, or a file of names, against the sanctions lists."""
    from kyb.domain.errors import BadInput, KybError
    from kyb.spreadsheet.names import NamedRow, as_party, read_names
    from kyb_cli.files import spreadsheet_at
    from kyb_cli.output import console, print_json, warn
    from kyb_cli.screening import screen_locally
    from kyb_cli.self_test import run_self_test
    from kyb_cli.views.screened import not_compared, screened_json, screened_view

    if self_test and any((name, file, kind, birth_date, number, country)):
        raise BadInput("--self-test makes its own names; give it only --out or --json.")
    if self_test:
        run_self_test(out, as_json=as_json)
        return
    if out:
        raise BadInput("--out goes with --self-test.")
    if (name is None) == (file is None):
        raise BadInput("Give either a NAME or --file.")
    given = {"name": name, "kind": kind, "birth_date": birth_date, "number": number, "country": country}
    fields = {field: value for field, value in given.items() if value}
    if file:
        rows, warnings = read_names(spreadsheet_at(file, encoding, copy_only=copy_only), defaults=fields)
    else:
        rows, warnings = [NamedRow(None, [as_party(fields)])], []
    unread = [row for row in rows if row.error]
    if len(unread) == len(rows):
        raise BadInput(f"{file} has no row that can be screened. Line {rows[0].line}: {rows[0].error}")
    hits, lists = screen_locally([party for row in rows for party in row.parties])
    if as_json:
        print_json([screened_json(row, hits, lists) for row in rows])
    else:
        console.print(screened_view(rows, hits, lists))
    # Last, so that a long result does not scroll them away.
    for warning in (*warnings, *(f"Line {row.line} was not screened. {row.error}" for row in unread)):
        warn(warning)
    gaps = [f"The list {name} is {status}." for name, status in lists.items() if status != "current"]
    if unread:
        gaps.append(f"Rows that were not screened: {len(unread):,}.")
    if names := [name for row in rows for name in not_compared(row)]:
        gaps.append(f"Names that need a Latin spelling: {len(names):,}, such as {names[0]}.")
    if gaps:
        raise KybError(f"The screening is incomplete, so a name with no hit is not cleared. {' '.join(gaps)}")
