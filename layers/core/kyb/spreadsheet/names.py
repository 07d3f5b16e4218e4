"""Turns a spreadsheet's rows into the parties that `kyb screen` looks for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kyb.domain.errors import BadInput
from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import Party, party_id
from kyb.spreadsheet.cells import every_name, read_identifier, read_kind, split_list
from kyb.spreadsheet.dates import read_birth_date
from kyb.spreadsheet.doubts import could_be_name, refuse_unscreened_people, warnings_for
from kyb.spreadsheet.headers import Column
from kyb.spreadsheet.other_sheets import refuse_unread_sheets
from kyb.spreadsheet.people import NAME_PARTS, Slot, read_people, slots, whole_names
from kyb.spreadsheet.rows import Row
from kyb.spreadsheet.table import GivenFile, Table, read_table

MAX_ROWS = 100_000
MAX_NAME_LENGTH = 500

_WHOLE_NAMES = ("name", "full_name", "company_name", "trader_name")
_DETAILS = ("kind", "birth_date", "number", "country")
FIELDS = (*_WHOLE_NAMES, *NAME_PARTS, *_DETAILS, "trading_names")


@dataclass(frozen=True)
class NamedRow:
    line: int | None
    """None for a name on the command line."""
    parties: list[Party]
    """Everyone whom the row names, its own subject first."""
    error: str | None = None
    """Why nobody in it is screened."""


@dataclass(frozen=True)
class NameColumns:
    subject: dict[str, Column]
    """The row's own name, or its parts."""
    details: dict[str, Column]
    other_names: list[Column]
    trading_names: list[Column]
    people: list[Slot]

    @property
    def columns(self) -> list[Column]:
        peoples = (column for slot in self.people for column in slot.values())
        return [
            *self.subject.values(),
            *self.details.values(),
            *self.other_names,
            *self.trading_names,
            *peoples,
        ]


def read_names(source: GivenFile, defaults: Mapping[str, str]) -> tuple[list[NamedRow], list[str]]:
    """The rows, and the warnings about them. `defaults` are details for rows that do not give their own."""
    as_party({**defaults, "name": "any"})
    table = read_table(source, FIELDS, MAX_ROWS)
    layout = layout_of(table)
    refuse_unread_sheets(table, companies_too=True)
    refuse_unscreened_people(table, layout.columns)
    rows = [_named_row(row, layout, defaults) for row in table.rows]
    return rows, warnings_for(table, layout.columns)


def layout_of(table: Table) -> NameColumns:
    subject = {part: column for part in NAME_PARTS if (column := table.one_column(part))}
    whole = sorted(
        table.own_columns(*_WHOLE_NAMES), key=lambda column: (column.vague, _WHOLE_NAMES.index(column.field))
    )
    # Beside a first name and a surname, `Company` is somebody else.
    if whole and (not subject or whole[0].field in ("name", "full_name")):
        subject["name"] = whole.pop(0)
    return NameColumns(
        subject=subject,
        details={field: column for field in _DETAILS if (column := table.one_column(field))},
        other_names=whole,
        trading_names=table.own_columns("trading_names"),
        people=slots(table.columns),
    )


def as_party(fields: Mapping[str, str]) -> Party:
    name, kind = " ".join(fields.get("name", "").split()), read_kind(fields.get("kind", "")) or "other"
    if len(name) > MAX_NAME_LENGTH:
        raise BadInput(f"The name is longer than {MAX_NAME_LENGTH} characters.")
    if not words(name):
        raise BadInput("The name is blank, or has no letters or digits.")
    birth_date, country = fields.get("birth_date"), fields.get("country", "")
    if birth_date and not re.search(r"\b(18|19|20)\d\d\b", birth_date):
        raise BadInput("The birth date needs a year of four digits, as in 1970 or 1970-05-21.")
    # The country only explains a hit, so one that is not understood is no reason to leave a name unscreened.
    code = parse_jurisdiction(country)
    return Party(
        id=party_id(name, kind, birth_date, fields.get("number"), country),
        name=name,
        kind=kind,
        birth_date=birth_date,
        number=fields.get("number"),
        country=code,
        nationality=code or country or None,
    )


def _named_row(row: Row, layout: NameColumns, defaults: Mapping[str, str]) -> NamedRow:
    try:
        row.check(layout.columns)
        parties = [as_party(fields) for fields in _named(row, layout, defaults)]
    except BadInput as error:
        return NamedRow(row.line, [], str(error))
    return NamedRow(row.line, parties, None if parties else "The name is blank.")


def _named(row: Row, layout: NameColumns, defaults: Mapping[str, str]) -> Iterator[dict[str, str]]:
    details = {**defaults, **read_details(row, layout.details)}
    own_names = whole_names({field: row.text(column) for field, column in layout.subject.items()})
    others = [text for column in layout.other_names if could_be_name(text := row.text(column))]
    if not own_names:
        own_names, others = others[:1], others[1:]
    yield from (details | {"name": name} for name in own_names if words(name))
    others += [piece for name in (*own_names, *others) for piece in split_list(name)]
    others += [name for column in layout.trading_names for name in every_name(row.text(column))]
    others = [name for name in dict.fromkeys(others) if could_be_name(name) and name not in own_names]
    # The row's kind and birth date may not be theirs, and could hide a hit.
    shared = {field: text for field, text in details.items() if field in ("number", "country")}
    yield from (shared | {"name": name} for name in others)
    yield from read_people(row, layout.people)


def read_details(row: Row, columns: Mapping[str, Column]) -> dict[str, str]:
    """One that cannot be read is left out with a note, so that the name is still screened."""
    details = {field: text for field, column in columns.items() if (text := row.text(column))}
    if "kind" in details and not read_kind(details["kind"]):
        row.note(columns["kind"], "is neither person nor company, so the name is screened as both")
    if written := details.pop("birth_date", None):
        # Only the year weighs on a hit, so a doubt about the day and the month is not worth a note.
        born = read_birth_date(written, order=None)
        if born.iso:
            details["birth_date"] = born.iso
        else:
            row.note(columns["birth_date"], str(born.doubt))
    if written := details.pop("number", None):
        try:
            details["number"] = read_identifier("number", written)
        except BadInput:
            row.note(columns["number"], "was rounded by a spreadsheet, so it is left out")
    return details
