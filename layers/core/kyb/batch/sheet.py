"""Turns a spreadsheet's rows into requests."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kyb.domain.customer.identity import id_of_reference, subject_of
from kyb.domain.customer.imported import Standing
from kyb.domain.errors import BadInput
from kyb.domain.run.request import Request, parse_request
from kyb.domain.value import digest
from kyb.spreadsheet import business
from kyb.spreadsheet.cells import every_name, is_ditto, read_identifier
from kyb.spreadsheet.doubts import refuse_unscreened_people, warnings_for
from kyb.spreadsheet.headers import Column
from kyb.spreadsheet.other_sheets import refuse_unread_sheets
from kyb.spreadsheet.people import Slot, merged, read_people, refuse_nominees, slots
from kyb.spreadsheet.places import unread_place_columns
from kyb.spreadsheet.rows import Row
from kyb.spreadsheet.table import GivenFile, Table, read_table

MAX_ROWS = 10_000

_NAMES = ("name", "company_name", "trader_name")
_IDENTIFIERS = ("number", "lei", "vat", "iban")
_DETAILS = ("country", *_IDENTIFIERS, "address", "website", "reference")
_ON_ANY_ROW = ("entity_kind", "ends", "business")
_POOLED = ("people", "trading_names", *_ON_ANY_ROW)


@dataclass(frozen=True)
class RowRequest:
    row: Row
    request: Request | None
    error: str | None = None
    """Why the row gives no request."""
    standing: Standing | None = None
    """This and the documents' paths are read only for an import."""
    documents: tuple[str, ...] = ()

    def refused(self, error: str) -> "RowRequest":
        return RowRequest(self.row, None, error)


@dataclass(frozen=True)
class Layout:
    """Which columns are read, and as what."""

    own: dict[str, Column]
    business: dict[str, Column]
    trading_names: list[Column]
    people: list[Slot]
    further: dict[str, Column]
    """Those that are no part of a request."""
    places: Sequence[Column] = ()
    """Further addresses, which are only searched for places that carry a high risk."""

    @property
    def columns(self) -> dict[str, Column]:
        columns = self.own | self.business | self.further
        for number, column in enumerate(self.trading_names, start=1):
            columns["trading_name" if number == 1 else f"trading_name_{number}"] = column
        for number, slot in enumerate(self.people, start=1):
            columns |= {f"person_{number}_{field}": column for field, column in slot.items()}
        return columns


@dataclass(frozen=True)
class Sheet:
    table: Table
    layout: Layout
    entries: list[RowRequest]
    warnings: list[str]

    @property
    def requests(self) -> list[Request]:
        """Without duplicates."""
        distinct: dict[str, Request] = {}
        for entry in self.entries:
            if entry.request:
                distinct.setdefault(fingerprint(entry.request), entry.request)
        return list(distinct.values())

    def refusing(self, errors: Mapping[str, str]) -> "Sheet":
        """With the rows that the stack refused as errors, which are given by the request's fingerprint."""
        causes = (
            errors.get(fingerprint(it.request)) if errors and it.request else None for it in self.entries
        )
        entries = [it.refused(cause) if cause else it for it, cause in zip(self.entries, causes, strict=True)]
        return replace(self, entries=entries)


def fingerprint(request: Request, without: Sequence[str] = ()) -> str:
    """The same for rows that ask the same, however their names are capitalised."""
    return digest(request.name.casefold(), request.model_dump(mode="json", exclude={"name", *without}))


def read_sheet(
    source: GivenFile, defaults: Mapping[str, object], max_rows: int = MAX_ROWS, further: Sequence[str] = ()
) -> Sheet:
    """`defaults` are fields of a request, for rows that do not give their own."""
    try:
        _request({"name": "any", "country": "GB", **defaults})
    except BadInput as error:
        raise BadInput(f"--{error}") from None
    table = read_table(source, (*_NAMES, *_DETAILS, *business.FIELDS, "trading_names", *further), max_rows)
    own = {"name": table.one_column(*_NAMES)} | {field: table.one_column(field) for field in _DETAILS}
    layout = Layout(
        own={field: column for field, column in own.items() if column},
        business=_business_columns(table),
        trading_names=table.own_columns("trading_names"),
        people=slots(table.columns),
        further={field: column for field in further if (column := table.one_column(field))},
    )
    layout = replace(layout, places=unread_place_columns(table, layout.columns.values()))
    if "country" not in (*layout.own, *defaults):
        raise BadInput(f"{source.path} has no country column. Add one, or give --country for all its rows.")
    refuse_unscreened_people(table, layout.columns.values())
    refuse_unread_sheets(table, companies_too=bool(further))
    entries = _whole_or_not_at_all(_pooled([_entry(row, layout, defaults) for row in table.rows]), layout)
    # To an import, rows that differ under one reference are errors.
    shared = () if further else _shared_references(entries)
    warnings = [*warnings_for(table, layout.columns.values()), *shared]
    return Sheet(table, layout, entries, warnings)


def _business_columns(table: Table) -> dict[str, Column]:
    """A file may well have both a legal form and a customer type, so the first clear header is taken."""
    columns: dict[str, Column] = {}
    for column in sorted(table.own_columns(*business.FIELDS), key=lambda column: column.vague):
        columns.setdefault("entity_kind" if column.field == "kind" else column.field, column)
    return columns


def _entry(row: Row, layout: Layout, defaults: Mapping[str, object]) -> RowRequest:
    try:
        row.check(layout.columns.values())
        refuse_nominees(row, layout.people)
        return RowRequest(row, _request({**defaults, **_fields(row, layout)}))
    except BadInput as error:
        return RowRequest(row, None, str(error).replace("Field required", "is blank"))


def _request(fields: Mapping[str, object]) -> Request:
    return parse_request(json.dumps(fields, ensure_ascii=False))


def _fields(row: Row, layout: Layout) -> dict[str, object]:
    fields: dict[str, object] = {
        field: read_identifier(field, text) if field in _IDENTIFIERS else text
        for field, column in layout.own.items()
        if (text := row.text(column))
    }
    fields |= business.read_business(row, layout.business, layout.places)
    trading_names = (name for column in layout.trading_names for name in every_name(row.text(column)))
    return fields | {
        "trading_names": [*dict.fromkeys(trading_names)],
        "people": read_people(row, layout.people, fields.get("entity_kind")),
    }


def _pooled(entries: Sequence[RowRequest]) -> list[RowRequest]:
    """A company on several rows, one for each of its people, is one request that declares them all."""
    companies: dict[str, dict[int, Request]] = defaultdict(dict)
    for at, entry in enumerate(entries):
        if asked := entry.request:
            # Two sole traders can have one name.
            born = None if asked.reference else subject_of(asked, None).born
            companies[digest(fingerprint(asked, without=_POOLED), born)][at] = asked
    pooled = list(entries)
    for requests in companies.values():
        if len(requests) > 1:
            try:
                request, error = _together(list(requests.values())), None
            except BadInput as fault:
                request, error = None, f"with the company's other rows, {fault}"
            for at in requests:
                pooled[at] = RowRequest(entries[at].row, request, error)
    return pooled


def _together(requests: Sequence[Request]) -> Request:
    bodies: list[dict[str, Any]] = [
        request.model_dump(mode="json", exclude_none=True) for request in requests
    ]
    people = merged(person for body in bodies for person in body["people"])
    trading_names = dict.fromkeys(name for body in bodies for name in body["trading_names"])
    shared = dict(bodies[0])
    for body in bodies:
        for field in body.keys() & _ON_ANY_ROW:
            if shared.setdefault(field, body[field]) != body[field]:
                raise BadInput(f"{field}: differs between them")
    return _request(shared | {"people": people, "trading_names": list(trading_names)})


def _whole_or_not_at_all(entries: Sequence[RowRequest], layout: Layout) -> list[RowRequest]:
    """A company must not be accepted without somebody whom a faulty row of it names."""
    names = [column for slot in layout.people for column in slot.values() if column.is_name]
    rows = list(zip(entries, _companies(entries, layout), strict=True))
    faulty = {company: it.row.line for it, company in rows if it.error and any(map(it.row.text, names))}
    return [
        it.refused(f"line {faulty[company]} names more of this company's people, and has an error")
        if it.request and company in faulty
        else it
        for it, company in rows
    ]


def _companies(entries: Sequence[RowRequest], layout: Layout) -> Iterator[frozenset[str]]:
    """What tells each row's company. A row that tells nothing new is about the one above."""
    columns = [layout.own[field] for field in ("name", "number", "reference") if field in layout.own]
    company: frozenset[str] = frozenset()
    for entry in entries:
        told = {text.casefold() for text in map(entry.row.text, columns) if text and not is_ditto(text)}
        if not told <= company:
            company = frozenset(told)
        yield company


def _shared_references(entries: Sequence[RowRequest]) -> Iterator[str]:
    first_rows: dict[str, tuple[int, str]] = {}
    clashes = []
    for entry in entries:
        if entry.request and entry.request.reference:
            asked = fingerprint(entry.request)
            line, first_asked = first_rows.setdefault(
                id_of_reference(entry.request.reference), (entry.row.line, asked)
            )
            if asked != first_asked:
                clashes.append(f"{line} and {entry.row.line}")
    if clashes:
        yield (
            f"Lines {clashes[0]} have one reference, which names one customer, yet they differ. "
            f"Each gets a run of its own. Such pairs in the file: {len(clashes)}."
        )
