"""Exports every customer of the book, or a sample that anyone can draw again."""

import hashlib
import json
import secrets
from pathlib import Path
from typing import Any

from kyb.api.client import EXPORT_SUFFIXES, Client
from kyb.domain.customer.export import Sample
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.errors import BadInput, Conflict, KybError
from kyb_cli.commands.customers import world
from kyb_cli.files import replace_file
from kyb_cli.output import warn
from kyb_cli.progress import row_progress

INDEX = "index.json"


def whole_book(client: Client, demo: bool) -> list[CustomerSummary]:
    """An erased customer has nothing left to export."""
    customers = client.customers(demo=world(client, demo), limit=500)
    return [customer for customer in customers if customer.status != "erased"]


def export_book(
    client: Client, folder: Path, format: str, *, size: int | None, seed: str | None, demo: bool
) -> dict[str, Any]:
    """Gives the index, which is also written to the folder. One customer's failure stops no other."""
    book = chosen = whole_book(client, demo)
    sample = None
    if size is not None:
        sample = Sample(seed=seed or str(secrets.randbelow(10**12)), size=min(size, len(book)), of=len(book))
        chosen = sorted(book, key=lambda customer: _lot(sample.seed, customer.customer_id))[:size]
    files = [folder / (customer.customer_id + EXPORT_SUFFIXES[format]) for customer in chosen]
    if others := set(folder.glob("c-*")) - set(files):
        raise BadInput(
            f"--out: {folder} holds another export, such as {min(others).name}. Name a new folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    exports, failed = [], []
    with row_progress("Exporting", len(chosen)) as advance:
        for customer, file in zip(chosen, files, strict=True):
            try:
                exports.append(_export(client, customer, file, format, sample))
            except KybError as error:
                warn(f"{customer.reference or customer.customer_id} was not exported: {error}")
                failed.append(customer.customer_id)
            advance(1)
    index: dict[str, Any] = {"exports": exports, "failed": failed}
    if sample:
        index |= {"sample": sample.model_dump(), "drawn_from": sorted(each.customer_id for each in book)}
    in_folder = [each | {"file": Path(each["file"]).name} for each in exports]
    replace_file(folder / INDEX, json.dumps(index | {"exports": in_folder}, indent=2).encode())
    return index


def _lot(seed: str, customer_id: str) -> str:
    return hashlib.sha256(f"{seed}:{customer_id}".encode()).hexdigest()


def _export(
    client: Client, customer: CustomerSummary, file: Path, format: str, sample: Sample | None
) -> dict[str, Any]:
    try:
        made, content = client.export_customer(customer.customer_id, format, sample)
    except Conflict:
        # It changed while it was being exported.
        made, content = client.export_customer(customer.customer_id, format, sample)
    replace_file(file, content)
    named = {"reference": customer.reference, "name": customer.name, "file": str(file)}
    return made.model_dump(mode="json") | named
