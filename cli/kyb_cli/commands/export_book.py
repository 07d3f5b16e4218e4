"""`kyb customers export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kyb_cli.options import DemoOnly, Json, Stack

if TYPE_CHECKING:
    from kyb.api.client import Client
    from kyb.domain.customer.record import CustomerRecord


def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or an .xlsx file.")],
    documents: Annotated[
        bool, typer.Option(help="Write the customers' documents to a folder beside the file.")
    ] = True,
    demo: DemoOnly = False,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Write the whole book as one spreadsheet, which `kyb import` reads back."""
    from kyb.batch.book_rows import Row, as_table, rows_of
    from kyb.spreadsheet.writing import file_content
    from kyb_cli.connection import connect
    from kyb_cli.exports import whole_book
    from kyb_cli.files import check_destination, replace_file
    from kyb_cli.output import print_sentence
    from kyb_cli.progress import row_progress

    check_destination(out)
    rows: list[Row] = []
    with connect(stack) as client:
        book = whole_book(client, demo)
        with row_progress("Exporting", len(book)) as advance:
            for summary in book:
                customer = client.customer(summary.customer_id)
                rows += rows_of(customer, _write_documents(client, customer, out) if documents else ())
                advance(1)
    replace_file(out, file_content(as_table(rows), out.suffix))
    written = {"customers": len(book), "file": out}
    print_sentence(written, as_json, f"Wrote {out}. Customers: {len(book):,}.", soft_wrap=True)


def _write_documents(client: "Client", customer: "CustomerRecord", out: Path) -> list[str]:
    """Gives their paths from the spreadsheet's folder. Each has a folder of its own, so keeps its name."""
    from kyb.api.client import path

    paths = []
    for document in customer.documents:
        place = Path("kyb-documents", customer.customer_id, document.document_id, document.file_name)
        found = client.get(path("customers", customer.customer_id, "documents", document.document_id))
        (out.parent / place.parent).mkdir(parents=True, exist_ok=True)
        (out.parent / place).write_bytes(client.download(found["url"]).content)
        paths.append(place.as_posix())
    return paths
