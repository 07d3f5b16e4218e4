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
        str, typer.Argument(metavar="RUN|CUSTOMER", help="A run's id, or a customer's id or reference.")
    ],
    format: Annotated[
        Literal["html", "bods", "bundle"],
        typer.Option(case_sensitive=False, help="A dossier, ownership as BODS 0.4, or an audit bundle."),
    ] = "html",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Default: named after its id.")
    ] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Write a run, or a customer with all its runs, to a file. The file's digest is recorded."""
    from kyb.api.client import EXPORT_SUFFIXES
    from kyb.domain.customer.review import Export
    from kyb.domain.errors import BadInput
    from kyb_cli.connection import connect
    from kyb_cli.output import console, plain, print_json

    if out and not out.parent.is_dir():
        raise BadInput(f"--out: there is no folder {out.parent}.")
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
