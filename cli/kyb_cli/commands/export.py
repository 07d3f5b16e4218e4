"""`kyb export`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kyb_cli.options import Json, Stack

if TYPE_CHECKING:
    from kyb.api.client import Client
    from kyb.domain.customer.export import CustomerExport
    from kyb.domain.customer.review import Export


def export(
    subject: Annotated[
        str | None,
        typer.Argument(metavar="RUN|CUSTOMER", help="A run's id, or a customer's id or reference."),
    ] = None,
    format: Annotated[
        Literal["html", "bods", "bundle"] | None,
        typer.Option(
            case_sensitive=False,
            help="A dossier, ownership as BODS 0.4, or an audit bundle. Default: html, or bundle for many.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A file, or a folder for many. Default: its id.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Export every customer.")] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, max=10**9, metavar="N", help="Export N customers, drawn at random.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Fixes the sample. Default: a new one, on record.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Take many from the demo's invented customers.")
    ] = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Write a run, a customer with all its runs, or many customers. Each file's digest is recorded."""
    from kyb.domain.errors import BadInput

    if (subject is not None) == (everyone or sample is not None):
        raise BadInput("Name one run or customer, or else give --all or --sample.")
    if seed is not None and not (sample and re.fullmatch(r"[ -~]{1,100}", seed)):
        raise BadInput("--seed goes with --sample, and takes 1 to 100 ASCII characters.")
    if subject is not None:
        _export_one(subject, format or "html", out, stack, as_json)
        return
    if out is None or out.is_file():
        raise BadInput("--out: name the folder for the files.")
    if format == "bods":
        raise BadInput("BODS describes one run. For many customers, choose bundle or html.")
    from kyb_cli.connection import connect
    from kyb_cli.exports import INDEX, export_book
    from kyb_cli.output import console, plain, print_json

    with connect(stack) as client:
        index = export_book(client, out, format or "bundle", size=sample, seed=seed, demo=demo)
    if as_json:
        print_json(index["exports"])
    else:
        drawn = " of {of:,}, drawn with the seed {seed}".format(**index["sample"]) if sample else ""
        summary = f"Customers exported: {len(index['exports']):,}{drawn}. {out / INDEX} lists them."
        console.print(plain(summary), soft_wrap=True)
    if index["failed"]:
        raise typer.Exit(1)


def _export_one(subject: str, format: str, out: Path | None, stack: str | None, as_json: bool) -> None:
    from kyb.api.client import EXPORT_SUFFIXES
    from kyb.domain.customer.review import Export
    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json

    if out and not out.parent.is_dir():
        raise BadInput(f"--out: there is no folder {out.parent}.")
    if out and out.is_dir():
        raise BadInput(f"--out: {out} is a folder. Name a file.")
    with connect(stack) as client:
        made, content = _export(client, subject.strip(), format)
    own_id = made.run_id if isinstance(made, Export) else made.customer_id
    file = out or Path(own_id + EXPORT_SUFFIXES[format])
    file.write_bytes(content)
    if as_json:
        print_json({**made.model_dump(), "file": file})
    else:
        console.print(plain(f"Wrote {file}"), plain(f"SHA-256 {made.digest}"), sep="\n", soft_wrap=True)


def _export(client: "Client", subject: str, format: str) -> tuple["Export | CustomerExport", bytes]:
    from kyb.domain.errors import BadInput, NoSuchRecord

    if re.fullmatch(r"r-[0-9a-f]{20}", subject):
        return client.export(subject, format)
    try:
        customer = client.customer(subject)
    except NoSuchRecord:
        raise NoSuchRecord(
            f"There is no run {subject[:80]}, and no such customer; see `kyb runs` and `kyb customers list`."
        ) from None
    if format == "bods":
        raise BadInput(
            f"BODS describes one run. This customer's latest is {customer.latest_run_id or 'erased'}."
        )
    return client.export_customer(customer.customer_id, format)
