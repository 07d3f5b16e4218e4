"""`kyb screen`: screens names against the local lists, with no stack."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json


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
    as_json: Json = False,
) -> None:
    """Screen a name, or a file of names, against the sanctions lists."""
    from kyb.domain.errors import BadInput
    from kyb_cli import screening
    from kyb_cli.output import console, print_json
    from kyb_cli.views.hits import screened_names_view

    if (name is None) == (file is None):
        raise BadInput("Give either a NAME or --file.")
    given = {"name": name, "kind": kind, "birth_date": birth_date, "number": number, "country": country}
    fields = {field: value for field, value in given.items() if value}
    parties = screening.read_parties(file, defaults=fields) if file else [screening.as_party(fields)]
    results, lists = screening.screen_locally(parties)
    if as_json:
        print_json([{"name": party.name, "hits": hits, "lists": lists} for party, hits in results])
    else:
        console.print(screened_names_view(results, lists))
