"""Turns a spreadsheet's rows into customers to import."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from kyb.batch.book_doubts import missing_columns, refuse_unread_standing
from kyb.batch.sheet import MAX_ROWS, RowRequest, Sheet, fingerprint, read_sheet
from kyb.domain.customer.imported import Standing
from kyb.domain.errors import BadInput, describe
from kyb.domain.run.request import Request
from kyb.spreadsheet.standing import FIELDS, read_standing
from kyb.spreadsheet.table import GivenFile


def read_book(source: GivenFile, defaults: Mapping[str, object], max_rows: int = MAX_ROWS) -> Sheet:
    sheet = read_sheet(source, defaults, max_rows, FIELDS)
    if not sheet.layout.further.keys() & {"status", "approved_on"}:
        raise BadInput(
            f"{source.path} has no column Status or Approved on, so it does not say who is a customer. "
            "Add one, or check its companies as a batch."
        )
    customers = defaultdict(list)
    for entry in sheet.entries:
        customers[_whose(entry, sheet)].append(entry)
    read = (entry for rows in customers.values() for entry in _with_standing(rows, sheet))
    entries = sorted(read, key=lambda entry: entry.row.line)
    sheet = replace(sheet, entries=entries)
    refuse_unread_standing(sheet)
    return replace(sheet, warnings=[*sheet.warnings, *missing_columns(sheet)])


def _whose(entry: RowRequest, sheet: Sheet) -> object:
    column = sheet.layout.own.get("reference")
    if column and (reference := entry.row.text(column)):
        return reference
    return (fingerprint(entry.request) if entry.request else entry.row.line,)


def _with_standing(rows: Sequence[RowRequest], sheet: Sheet) -> list[RowRequest]:
    """A customer comes in whole or not at all, since a second import cannot add to it."""
    if faulty := next((entry for entry in rows if entry.error), None):
        beside = f"line {faulty.row.line} is about the same customer, and has an error"
        return [entry.refused(entry.error or beside) for entry in rows]
    try:
        if len({fingerprint(entry.request) for entry in rows if entry.request}) > 1:
            raise BadInput(
                f"reference: lines {rows[0].row.line} and {rows[-1].row.line} share it, yet differ"
            )
        stated = _together([read_standing(entry.row, sheet.layout.further) for entry in rows])
        documents = tuple(stated.pop("documents", ()))
        request = _with_metadata(rows[0].request, stated.pop("metadata", None))
        if "status" not in stated and ("status" in sheet.layout.further or "approved_on" not in stated):
            raise BadInput("status: is blank")
        standing = _standing(stated)
    except BadInput as error:
        return [entry.refused(str(error)) for entry in rows]
    return [replace(entry, request=request, standing=standing, documents=documents) for entry in rows]


def _with_metadata(request: Request | None, text: str | None) -> Request | None:
    if request is None or text is None:
        return request
    try:
        return Request.model_validate(dict(request) | {"metadata": json.loads(text)})
    except ValidationError as error:
        raise BadInput(describe(error)) from None
    except (ValueError, RecursionError):
        raise BadInput('metadata: is not JSON, such as {"channel": "reseller"}') from None


def _together(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    pooled: dict[str, Any] = {}
    for stated in rows:
        for field, value in stated.items():
            if isinstance(value, list):
                known = pooled.setdefault(field, [])
                known += (item for item in value if item not in known)
            elif pooled.setdefault(field, value) != value:
                raise BadInput(f"{field}: differs between the customer's rows")
    return pooled


def _standing(stated: dict[str, Any]) -> Standing:
    try:
        standing = Standing.model_validate({"status": "active"} | stated)
    except ValidationError as error:
        raise BadInput(describe(error)) from None
    standing.require_past()
    return standing
