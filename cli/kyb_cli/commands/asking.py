"""The commands of `kyb customers` that ask a customer, take documents and verify its owners."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.commands.customers import act_on
from kyb_cli.options import CustomerId, Json, LastEntry, Reason, Stack

asking_app = typer.Typer()


@asking_app.command()
def ask(
    customer: CustomerId,
    message: Annotated[str | None, typer.Option(metavar="TEXT", help="The customer reads this.")] = None,
    days: Annotated[int | None, typer.Option(help="How long the link works. Default: 14.")] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Make a link at which the customer says who owns it. Any earlier link stops working."""
    from kyb.api.client import path
    from kyb.domain.customer.asking import Link, link_path
    from kyb_cli.connection import connect
    from kyb_cli.home import console_address
    from kyb_cli.output import console, plain, print_json, warn

    with connect(stack) as client:
        link = Link.model_validate(
            client.post(path("customers", customer, "link"), message=message, days=days)
        )
    if stack is None:
        link = link.model_copy(update={"url": console_address() + link_path(link.token)})
    elif link.url is None:
        warn("This stack hosts no console, so the link has no page. A form of your own can use its token.")
    if as_json:
        print_json(link)
        return
    console.print(plain(link.url or link.token), soft_wrap=True)
    while_served = ", while `kyb serve` runs" if stack is None else ""
    console.print(
        f"It works until {link.expires_at:%Y-%m-%d %H:%M} UTC{while_served}. It is not shown again."
    )


@asking_app.command("revoke-link")
def revoke_link(customer: CustomerId, reason: Reason, stack: Stack = None, as_json: Json = False) -> None:
    """End the customer's link at once."""
    act_on(customer, "link/revocation", stack, as_json, reason=reason)


@asking_app.command()
def answer(
    customer: CustomerId,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON with `people`, as in a request.")],
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Enter an answer that reached you in another way, and check the customer again."""
    import codecs

    from pydantic import ValidationError

    from kyb.domain.customer.asking import CustomerAnswer
    from kyb.domain.errors import BadInput, describe
    from kyb.domain.run.request import MAX_REQUEST_BYTES
    from kyb_cli.files import read_file

    try:
        sent = CustomerAnswer.model_validate_json(
            read_file(file, MAX_REQUEST_BYTES).removeprefix(codecs.BOM_UTF8)
        )
    except ValidationError as error:
        raise BadInput(f"{file}: {describe(error)}") from None
    taken_back = dict.fromkeys(sent.model_fields_set & {"ends"})
    _start_and_show(
        customer,
        ("answers",),
        taken_back | sent.model_dump(mode="json", exclude_defaults=True),
        stack,
        as_json,
    )


@asking_app.command()
def attach(
    customer: CustomerId,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="PDF, DOCX, XLSX, an image or text, to 20 MB.")
    ],
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Store a document with the customer, and screen the names in it."""
    from kyb.api.documents import attach_file
    from kyb.domain.customer.attachment import MAX_DOCUMENT_BYTES
    from kyb_cli.connection import connect, connect_to_start
    from kyb_cli.files import read_file
    from kyb_cli.output import console, plain, print_json, warn
    from kyb_cli.progress import follow
    from kyb_cli.views.report import brief_view

    content = read_file(file, MAX_DOCUMENT_BYTES)
    with connect(stack) as client:
        known = client.customer(customer)
    with connect_to_start(stack, demo=known.is_demo and stack is None) as client:
        document = attach_file(client, known.customer_id, file.name, content)
        result = follow(client, document.run_id, known.name) if document.run_id else None
    if document.screening != "full":
        warn(" ".join(filter(None, (f"{document.name} is kept.", document.note, document.screening_note))))
    if as_json:
        print_json(document)
    else:
        console.print(plain(f"Attached {document.name} as {document.document_id}."), soft_wrap=True)
        console.print(f"SHA-256 {document.sha256}", soft_wrap=True)
        if result:
            console.print(brief_view(result))


@asking_app.command()
def documents(customer: CustomerId, stack: Stack = None, as_json: Json = False) -> None:
    """List the customer's documents, with the holders of each beside the declared owners."""
    from kyb.api.client import path
    from kyb.domain.customer.evidence import CheckedDocument
    from kyb_cli.connection import connect
    from kyb_cli.output import print_view
    from kyb_cli.views.documents import documents_view

    with connect(stack) as client:
        found = [
            CheckedDocument.model_validate(row)
            for row in client.get(path("customers", customer, "documents"))
        ]
    print_view(found, as_json, documents_view, if_empty="This customer has no documents.")


@asking_app.command()
def download(
    customer: CustomerId,
    document_id: Annotated[str, typer.Argument(metavar="ID", help="As `kyb customers documents` lists it.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Default: named after its id.")
    ] = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Write one of the customer's documents to a file."""
    from kyb.api.client import path
    from kyb.domain.customer.attachment import DocumentDownload
    from kyb_cli.connection import connect
    from kyb_cli.output import print_sentence

    with connect(stack) as client:
        document = DocumentDownload.model_validate(
            client.get(path("customers", customer, "documents", document_id))
        )
        content = client.download(document.url).content
    # Not under its own name, which its sender could choose so as to replace a file here.
    file = out or Path(document.document_id + Path(document.file_name).suffix)
    file.write_bytes(content)
    written = {**document.model_dump(exclude={"url"}), "file": file}
    print_sentence(written, as_json, f"Wrote {file}", soft_wrap=True)


@asking_app.command("verify-owners")
def verify_owners(
    customer: CustomerId,
    reason: Reason,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="The document against which you checked them.")
    ] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take the verification back.")] = False,
    despite: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Why you verify what the document's text does not bear out."),
    ] = None,
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Vouch for the declared people against a document, and for having read any scan. Then check again."""
    from kyb.domain.customer.acts.asking import NOT_BORNE_OUT
    from kyb.domain.errors import BadInput, Conflict, KybError

    if withdraw == (document is not None):
        raise BadInput("Give either --document ID to verify, or --withdraw to take a verification back.")
    route = ("verification", "withdrawal") if withdraw else ("verification",)
    body = {"document_id": document, "reason": reason, "despite": despite, "last_entry": last_entry}
    try:
        _start_and_show(customer, route, body, stack, as_json)
    except Conflict as refusal:
        # What the document says is no fault in the caller's input, so it exits with 1.
        raise (KybError(str(refusal)) if str(refusal).startswith(NOT_BORNE_OUT) else refusal) from None


@asking_app.command()
def adopt(
    customer: CustomerId,
    document: Annotated[str, typer.Option(metavar="ID", help="As `kyb customers documents` lists it.")],
    last_entry: LastEntry = None,
    stack: Stack = None,
    as_json: Json = False,
) -> None:
    """Declare a document's holders as the owners, and check the customer again."""
    _start_and_show(
        customer, ("adoption",), {"document_id": document, "last_entry": last_entry}, stack, as_json
    )


def _start_and_show(
    customer: str, route: tuple[str, ...], body: Mapping[str, object], stack: str | None, as_json: bool
) -> None:
    """A customer from the demo is checked again in the demo's world."""
    from kyb.api.client import path
    from kyb_cli.connection import connect, connect_to_start
    from kyb_cli.output import print_view
    from kyb_cli.progress import follow
    from kyb_cli.views.report import brief_view

    with connect(stack) as client:
        known = client.customer(customer)
    with connect_to_start(stack, demo=known.is_demo and stack is None) as client:
        started = client.post(path("customers", known.customer_id, *route), **body)
        result = follow(client, started["run_id"], known.name)
    print_view(result, as_json, brief_view)
